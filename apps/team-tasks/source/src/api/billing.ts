import { request } from "./client";
import type { Billing, Coupon, Payment } from "./types";

export function getBilling() {
  return request<Billing>("GET", "/billing");
}

export function getCoupon(code: string) {
  return request<Coupon>("GET", `/coupons/${encodeURIComponent(code)}`);
}

export function createPayment(order: { seats: number; cardId: number; couponCode?: string }) {
  return request<Payment>("POST", "/payments", order);
}
