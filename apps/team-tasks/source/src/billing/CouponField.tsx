import { useState, type KeyboardEvent } from "react";
import { getCoupon } from "../api/billing";
import { errorMessage } from "../api/client";
import type { Coupon } from "../api/types";

interface Props {
  coupon: Coupon | null;
  onChange: (coupon: Coupon | null) => void;
}

export function CouponField({ coupon, onChange }: Props) {
  const [code, setCode] = useState("");
  const [error, setError] = useState<string | null>(null);

  async function apply() {
    if (!code.trim()) return;
    setError(null);
    try {
      onChange(await getCoupon(code.trim()));
      setCode("");
    } catch (reason) {
      setError(errorMessage(reason));
    }
  }

  function handleKeyDown(event: KeyboardEvent) {
    if (event.key !== "Enter") return;
    // Enter would otherwise submit the order.
    event.preventDefault();
    apply();
  }

  return (
    <div className="field">
      <label htmlFor="coupon">Coupon code</label>
      <div className="coupon-row">
        <input
          id="coupon"
          autoComplete="off"
          value={code}
          onChange={(event) => setCode(event.target.value)}
          onKeyDown={handleKeyDown}
        />
        <button type="button" className="button" onClick={apply}>
          Apply
        </button>
      </div>
      {error && (
        <p className="error small" role="alert">
          {error}
        </p>
      )}
      {coupon && (
        <div className="coupon-row">
          <p className="coupon-applied" role="status">
            {coupon.code} applied
          </p>
          <button type="button" className="button quiet" onClick={() => onChange(null)}>
            Remove coupon
          </button>
        </div>
      )}
    </div>
  );
}
