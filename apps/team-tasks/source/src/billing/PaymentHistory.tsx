import type { Payment } from "../api/types";
import { formatCents, formatDate } from "../lib/format";

export function PaymentHistory({ payments }: { payments: Payment[] }) {
  const paid = payments.filter((payment) => payment.status === "succeeded");

  return (
    <section className="panel padded" aria-labelledby="payments-title">
      <h2 id="payments-title">Payments</h2>
      <ul className="divided">
        {paid.map((payment) => (
          <li key={payment.id} className="payment-row">
            <time dateTime={payment.createdAt}>{formatDate(payment.createdAt)}</time>
            <span className="muted">{payment.seats} seats</span>
            <strong>{formatCents(payment.amountCents)}</strong>
          </li>
        ))}
      </ul>
    </section>
  );
}
