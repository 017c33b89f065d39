export const MINUTE = 60_000;
export const HOUR = 60 * MINUTE;
export const DAY = 24 * HOUR;
export const STEP_MINUTES = 15;
export const STEP = STEP_MINUTES * MINUTE;

export function utcMidnight(day: string): number {
  return Date.parse(`${day}T00:00:00Z`);
}

export function utcDay(instant: number): string {
  return new Date(instant).toISOString().slice(0, 10);
}

export function isDay(text: unknown): text is string {
  if (typeof text !== "string" || !/^[12]\d{3}-\d\d-\d\d$/.test(text)) return false;
  const midnight = utcMidnight(text);
  return !Number.isNaN(midnight) && utcDay(midnight) === text;
}

export function addDays(day: string, count: number): string {
  return utcDay(utcMidnight(day) + count * DAY);
}

export function weekOf(day: string, weekStart: number): string[] {
  const weekday = new Date(utcMidnight(day)).getUTCDay();
  const first = addDays(day, -((weekday - weekStart + 7) % 7));
  return Array.from({ length: 7 }, (_, index) => addDays(first, index));
}
