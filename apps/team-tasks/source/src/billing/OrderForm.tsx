import { useState, type SubmitEvent } from "react";
import { createPayment } from "../api/billing";
import { errorMessage } from "../api/client";
import type { Billing, Coupon } from "../api/types";
import { useToast } from "../components/ToastProvider";
import { formatCents } from "../lib/format";
import { CouponField } from "./CouponField";
import { OrderSummary } from "./OrderSummary";
import { priceOrder } from "./price";

export function OrderForm({ billing, onPaid }: { billing: Billing; onPaid: () => void }) {
  const toast = useToast();
  const [seatsText, setSeatsText] = useState(String(Math.max(billing.seats, billing.minSeats)));
  const [cardId, setCardId] = useState(billing.cards[0].id);
  const [coupon, setCoupon] = useState<Coupon | null>(null);
  const [paying, setPaying] = useState(false);
  const [error, setError] = useState<string | null>(null);

  const seats = Number(seatsText);
  const valid = Number.isInteger(seats) && seats >= billing.minSeats && seats <= billing.maxSeats;
  const price = priceOrder(seats, billing.seatPriceCents, coupon);

  async function handleSubmit(event: SubmitEvent) {
    event.preventDefault();
    if (paying || !valid) return;
    setPaying(true);
    setError(null);
    try {
      const payment = await createPayment({ seats, cardId, couponCode: coupon?.code });
      if (payment.status === "succeeded") {
        toast(`Payment of ${formatCents(payment.amountCents)} received.`);
        onPaid();
      } else {
        setError("The payment did not go through. Try another card.");
      }
    } catch (reason) {
      setError(errorMessage(reason));
    } finally {
      setPaying(false);
    }
  }

  return (
    <form className="panel padded order" aria-labelledby="order-title" onSubmit={handleSubmit}>
      <div className="stack">
        <h2 id="order-title">Change your plan</h2>
        <div className="field">
          <label htmlFor="seats">Seats</label>
          <input
            id="seats"
            type="number"
            min={billing.minSeats}
            max={billing.maxSeats}
            value={seatsText}
            onChange={(event) => setSeatsText(event.target.value)}
          />
        </div>
        <CouponField coupon={coupon} onChange={setCoupon} />
        <div className="field">
          <label htmlFor="card">Card</label>
          <select
            id="card"
            value={cardId}
            onChange={(event) => setCardId(Number(event.target.value))}
          >
            {billing.cards.map((card) => (
              <option key={card.id} value={card.id}>
                {card.brand} ending in {card.last4}
              </option>
            ))}
          </select>
        </div>
      </div>
      <section className="order-summary stack" aria-label="Order summary">
        {valid ? (
          <OrderSummary {...price} />
        ) : (
          <p className="error">
            Choose between {billing.minSeats} and {billing.maxSeats} seats.
          </p>
        )}
        {error && (
          <p className="error" role="alert">
            {error}
          </p>
        )}
        <button className="button primary" disabled={paying || !valid}>
          Pay now
        </button>
      </section>
    </form>
  );
}
