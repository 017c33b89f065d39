import { getBilling } from "../api/billing";
import { useSession } from "../auth/SessionProvider";
import { LoadState } from "../components/LoadState";
import { useResource } from "../hooks/useResource";
import { Page } from "../layout/Page";
import { formatCents } from "../lib/format";
import { OrderForm } from "./OrderForm";
import { PaymentHistory } from "./PaymentHistory";
import "./BillingPage.css";

export function BillingPage() {
  const { isAdmin } = useSession();

  return (
    <Page title="Billing">
      {isAdmin ? <BillingDetails /> : <p className="notice">Only admins can see billing.</p>}
    </Page>
  );
}

function BillingDetails() {
  const { data: billing, error, reload } = useResource(getBilling);
  if (!billing) return <LoadState what="billing" error={error} onRetry={reload} />;

  return (
    <div className="page-content">
      <section className="panel padded" aria-label="Current plan">
        <h2>{billing.plan} plan</h2>
        <p className="muted">
          {billing.seats} seats at {formatCents(billing.seatPriceCents)} per seat per month
        </p>
      </section>
      <OrderForm billing={billing} onPaid={reload} />
      <PaymentHistory payments={billing.payments} />
    </div>
  );
}
