import { request } from "./client";
import type { Booking, BookingFields, Span, WireBooking } from "./types";

export type BookingQuery = Span | { personId: number };

export function fromWire(booking: WireBooking): Booking {
  return { ...booking, start: Date.parse(booking.start), end: Date.parse(booking.end) };
}

function iso(instant: number): string {
  return new Date(instant).toISOString();
}

function toWire({ start, end, ...rest }: Partial<BookingFields>) {
  return {
    ...rest,
    start: start === undefined ? undefined : iso(start),
    end: end === undefined ? undefined : iso(end),
  };
}

export async function listBookings(query: BookingQuery): Promise<Booking[]> {
  const search = new URLSearchParams(
    "personId" in query
      ? { person: String(query.personId) }
      : { from: iso(query.start), to: iso(query.end) },
  );
  search.set("cancelled", "true");
  const reply = await request<{ bookings: WireBooking[] }>("GET", `/bookings?${search}`);
  return reply.bookings.map(fromWire);
}

export async function postBooking(fields: BookingFields, key: string): Promise<Booking> {
  const headers = { "Idempotency-Key": key };
  return fromWire(await request("POST", "/bookings", toWire(fields), headers));
}

export async function patchBooking(id: number, version: number, changes: Partial<BookingFields>) {
  return fromWire(await request("PATCH", `/bookings/${id}`, { ...toWire(changes), version }));
}

export async function postCancellation(id: number, version: number): Promise<Booking> {
  return fromWire(await request("POST", `/bookings/${id}/cancel`, { version }));
}
