import type { Room, Span } from "../api/types";
import { addDays } from "./days";
import { overlaps } from "./spans";
import { dayAt, instantAt } from "./zones";

export function minutesOf(time: string): number {
  const [hours, minutes] = time.split(":").map(Number);
  return hours * 60 + minutes;
}

export function neverCloses(room: Room): boolean {
  return room.opens === "00:00" && room.closes === "24:00";
}

export function openSpans(room: Room, within: Span): Span[] {
  if (neverCloses(room)) return [within];
  const first = dayAt(within.start, room.timeZone);
  return [first, addDays(first, 1)]
    .map((day) => ({
      start: instantAt(day, minutesOf(room.opens), room.timeZone),
      end: instantAt(day, minutesOf(room.closes), room.timeZone),
    }))
    .filter((open) => overlaps(open, within));
}

export function isOpenThroughout(room: Room, span: Span): boolean {
  return openSpans(room, span).some((open) => open.start <= span.start && span.end <= open.end);
}
