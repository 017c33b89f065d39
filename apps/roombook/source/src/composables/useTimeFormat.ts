import type { Room, Span } from "../api/types";
import { clockTime, zoneAbbreviation } from "../lib/format";
import { minutesOf, neverCloses } from "../lib/openingHours";
import { isRepeated, minutesAt } from "../lib/zones";
import { settings, zone } from "../stores/session";

export function useTimeFormat() {
  function wallTime(minutes: number): string {
    return clockTime(minutes, settings.value.clock);
  }

  function time(instant: number, inZone = zone.value): string {
    const text = wallTime(minutesAt(instant, inZone));
    return isRepeated(instant, inZone) ? `${text} ${zoneAbbreviation(instant, inZone)}` : text;
  }

  function timeRange(span: Span, inZone = zone.value): string {
    return `${time(span.start, inZone)} – ${time(span.end, inZone)}`;
  }

  function openingHours(room: Room): string {
    if (neverCloses(room)) return "around the clock";
    return `${wallTime(minutesOf(room.opens))} – ${wallTime(minutesOf(room.closes))}`;
  }

  return { wallTime, time, timeRange, openingHours };
}
