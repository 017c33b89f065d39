import type { Booking } from "../api/types";
import { dayAt } from "../lib/zones";
import { nameOf, roomById } from "../stores/session";

export type Period = "upcoming" | "past";

export function inPeriod(bookings: Booking[], period: Period, now: number): Booking[] {
  if (period === "upcoming") return bookings.filter((booking) => booking.end > now);
  return bookings.filter((booking) => booking.end <= now).reverse();
}

export function matchesSearch(booking: Booking, search: string): boolean {
  const people = [booking.organiserId, ...booking.attendeeIds].map(nameOf);
  const text = [booking.title, roomById(booking.roomId).name, ...people].join(" ").toLowerCase();
  return search
    .toLowerCase()
    .split(/\s+/)
    .every((word) => text.includes(word));
}

export function groupByDay(bookings: Booking[], zone: string): [string, Booking[]][] {
  const groups = new Map<string, Booking[]>();
  for (const booking of bookings) {
    const day = dayAt(booking.start, zone);
    groups.set(day, [...(groups.get(day) ?? []), booking]);
  }
  return [...groups];
}
