import type { Coupon } from "../api/types";

/** All amounts are whole cents. */
export function priceOrder(seats: number, seatPriceCents: number, coupon: Coupon | null) {
  const subtotal = seats * seatPriceCents;
  const offered = coupon
    ? Math.round((subtotal * coupon.percentOff) / 100) + coupon.amountOffCents
    : 0;
  const discount = Math.min(offered, subtotal);
  return { subtotal, discount, total: subtotal - discount };
}
