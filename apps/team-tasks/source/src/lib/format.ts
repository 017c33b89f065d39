const date = new Intl.DateTimeFormat("en-US", { dateStyle: "medium" });
const dateTime = new Intl.DateTimeFormat("en-US", { dateStyle: "medium", timeStyle: "short" });
const money = new Intl.NumberFormat("en-US", { style: "currency", currency: "USD" });

export function formatDate(timestamp: string) {
  return date.format(new Date(timestamp));
}

export function formatDateTime(timestamp: string) {
  return dateTime.format(new Date(timestamp));
}

export function formatCents(cents: number) {
  return money.format(cents / 100);
}
