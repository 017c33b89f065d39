import type { Span } from "../api/types";
import { addDays, DAY, MINUTE, utcDay, utcMidnight } from "./days";

const formats = new Map<string, Intl.DateTimeFormat>();

function offsetAt(instant: number, timeZone: string): number {
  let format = formats.get(timeZone);
  if (!format) {
    format = new Intl.DateTimeFormat("en-US", { timeZone, timeZoneName: "longOffset" });
    formats.set(timeZone, format);
  }
  const match = /GMT([+-])(\d\d):(\d\d)/.exec(format.format(instant));
  if (!match) return 0;
  const minutes = Number(match[2]) * 60 + Number(match[3]);
  return (match[1] === "-" ? -minutes : minutes) * MINUTE;
}

export function dayAt(instant: number, zone: string): string {
  return utcDay(instant + offsetAt(instant, zone));
}

export function minutesAt(instant: number, zone: string): number {
  const wall = new Date(instant + offsetAt(instant, zone));
  return wall.getUTCHours() * 60 + wall.getUTCMinutes();
}

function instantsShowing(wall: number, zone: string): number[] {
  const offsets = new Set([offsetAt(wall - DAY, zone), offsetAt(wall + DAY, zone)]);
  return [...offsets]
    .map((offset) => wall - offset)
    .filter((instant) => instant + offsetAt(instant, zone) === wall);
}

/** A time that the clock repeats is the first of the two, and one that it skips comes out later. */
export function instantAt(day: string, minutes: number, zone: string): number {
  const wall = utcMidnight(day) + minutes * MINUTE;
  return instantsShowing(wall, zone)[0] ?? wall - offsetAt(wall - DAY, zone);
}

export function isRepeated(instant: number, zone: string): boolean {
  return instantsShowing(instant + offsetAt(instant, zone), zone).length > 1;
}

export function daySpan(day: string, zone: string): Span {
  return { start: instantAt(day, 0, zone), end: instantAt(addDays(day, 1), 0, zone) };
}

export function deviceZone(): string {
  return Intl.DateTimeFormat().resolvedOptions().timeZone;
}
