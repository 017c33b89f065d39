import { formatCents } from "../lib/format";

interface Props {
  subtotal: number;
  discount: number;
  total: number;
}

export function OrderSummary({ subtotal, discount, total }: Props) {
  return (
    <dl className="order-lines">
      <div>
        <dt>Subtotal</dt>
        <dd>{formatCents(subtotal)}</dd>
      </div>
      {discount > 0 && (
        <div>
          <dt>Discount</dt>
          <dd>{formatCents(-discount)}</dd>
        </div>
      )}
      <div className="order-total">
        <dt>Total</dt>
        <dd>
          <output aria-label="Total">{formatCents(total)}</output>
        </dd>
      </div>
    </dl>
  );
}
