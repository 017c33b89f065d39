import type { BookingFields, Room, Slot, Span } from "../api/types";
import { HOUR, MINUTE, STEP } from "../lib/days";
import { openSpans } from "../lib/openingHours";
import { daySpan, instantAt, minutesAt } from "../lib/zones";

const HALF_HOUR = 30 * MINUTE;
const USUAL_START = 9 * 60;

export function suggestedSlot(room: Room, day: string, zone: string, now: number): Slot {
  const span = daySpan(day, zone);
  const upcoming = Math.ceil(now / HALF_HOUR) * HALF_HOUR;
  const usual = instantAt(day, USUAL_START, zone);
  const wanted = now < span.end ? Math.max(usual, upcoming) : usual;
  const open = openSpans(room, span).find((each) => each.end > wanted);
  const start = Math.min(Math.max(wanted, open?.start ?? wanted), span.end - STEP);
  return { roomId: room.id, start, end: Math.min(start + HOUR, open?.end ?? span.end, span.end) };
}

export function onDay(span: Span, day: string, zone: string): Span {
  const start = instantAt(day, minutesAt(span.start, zone), zone);
  return { start, end: start + span.end - span.start };
}

export function fieldsOf(source: Slot & Partial<BookingFields>): BookingFields {
  const { roomId, start, end, title = "", notes = "", attendeeIds = [] } = source;
  return {
    roomId,
    start,
    end,
    title: title.trim(),
    notes,
    attendeeIds: attendeeIds.toSorted((a, b) => a - b),
  };
}

export function changesBetween(
  before: BookingFields,
  after: BookingFields,
): Partial<BookingFields> {
  const changes: Partial<BookingFields> = {};
  if (after.title !== before.title) changes.title = after.title;
  if (after.notes !== before.notes) changes.notes = after.notes;
  if (after.roomId !== before.roomId) changes.roomId = after.roomId;
  if (after.attendeeIds.join() !== before.attendeeIds.join())
    changes.attendeeIds = after.attendeeIds;
  if (after.start !== before.start || after.end !== before.end) {
    changes.start = after.start;
    changes.end = after.end;
  }
  return changes;
}
