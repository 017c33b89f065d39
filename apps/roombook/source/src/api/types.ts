export interface Settings {
  timeZone: string | null;
  clock: "12h" | "24h";
  weekStart: number;
}

export interface Person {
  id: number;
  name: string;
  email: string;
  role: "admin" | "member";
  settings: Settings;
}

export interface Room {
  id: number;
  name: string;
  city: string;
  timeZone: string;
  capacity: number;
  equipment: string[];
  opens: string;
  closes: string;
}

export interface Span {
  start: number;
  end: number;
}

export interface Slot extends Span {
  roomId: number;
}

export interface BookingFields extends Slot {
  title: string;
  attendeeIds: number[];
  notes: string;
}

export interface Booking extends BookingFields {
  id: number;
  version: number;
  organiserId: number;
  status: "confirmed" | "cancelled";
}

export type WireBooking = Omit<Booking, "start" | "end"> & { start: string; end: string };

export type LiveMessage =
  | { type: "hello" | "reset"; seq: number }
  | {
      type: "booking.created" | "booking.updated" | "booking.cancelled" | "booking.restored";
      seq: number;
      actorId: number;
      booking: WireBooking;
    };
