import { computed, ref, shallowReactive } from "vue";
import { fromWire, patchBooking, postBooking, postCancellation } from "../api/bookings";
import { ApiError } from "../api/client";
import type { Booking, BookingFields, Slot } from "../api/types";

// Cancelled bookings stay, so that a late reply with an older version cannot bring them back.
const saved = shallowReactive(new Map<number, Booking>());
const unsavedMoves = shallowReactive(new Map<number, Slot>());
const lastMoves = new Map<number, Promise<unknown>>();

export const generation = ref(0);

export const bookings = computed(() =>
  [...saved.values()]
    .filter((booking) => booking.status === "confirmed")
    .map((booking): Booking => ({ ...booking, ...unsavedMoves.get(booking.id) }))
    .sort((a, b) => a.start - b.start || a.id - b.id),
);

export function bookingById(id: number): Booking | undefined {
  const booking = saved.get(id);
  return booking && { ...booking, ...unsavedMoves.get(id) };
}

export function receive(booking: Booking) {
  const known = saved.get(booking.id);
  if (!known || booking.version > known.version) saved.set(booking.id, booking);
}

export function reloadBookings() {
  generation.value += 1;
}

export function dropUnlisted(listed: Booking[], candidates: Booking[]) {
  const ids = new Set(listed.map((booking) => booking.id));
  for (const { id, version } of candidates) {
    if (!ids.has(id) && saved.get(id)?.version === version) saved.delete(id);
  }
}

export function savedBookings(): Booking[] {
  return [...saved.values()];
}

async function write(reply: Promise<Booking>): Promise<Booking> {
  try {
    const booking = await reply;
    receive(booking);
    return booking;
  } catch (error) {
    if (error instanceof ApiError && error.body.current) receive(fromWire(error.body.current));
    throw error;
  }
}

export function createBooking(fields: BookingFields, key: string) {
  return write(postBooking(fields, key));
}

export function updateBooking(id: number, version: number, changes: Partial<BookingFields>) {
  return write(patchBooking(id, version, changes));
}

export function cancelBooking(booking: Booking) {
  return write(postCancellation(booking.id, booking.version));
}

/** Shows the move at once. Moves of one booking are sent in turn, each with the latest version. */
export async function moveBooking({ id, version }: Booking, slot: Slot) {
  unsavedMoves.set(id, slot);
  const send = () => updateBooking(id, saved.get(id)?.version ?? version, slot);
  const move = lastMoves.get(id)?.then(send, send) ?? send();
  lastMoves.set(id, move);
  try {
    await move;
  } finally {
    if (lastMoves.get(id) === move) {
      lastMoves.delete(id);
      unsavedMoves.delete(id);
    }
  }
}
