import type { Settings } from "../api/types";
import { MINUTE, utcMidnight } from "./days";

function dayFormat(options: Intl.DateTimeFormatOptions) {
  return new Intl.DateTimeFormat("en-GB", { ...options, timeZone: "UTC" });
}

const LONG_DAY = dayFormat({ weekday: "long", day: "numeric", month: "long", year: "numeric" });
const SHORT_DAY = dayFormat({ weekday: "short", day: "numeric" });
const DATE = dayFormat({ day: "numeric", month: "short", year: "numeric" });

export function longDay(day: string): string {
  return LONG_DAY.format(utcMidnight(day));
}

export function shortDay(day: string): string {
  return SHORT_DAY.format(utcMidnight(day));
}

export function dayRange(first: string, last: string): string {
  return DATE.formatRange(utcMidnight(first), utcMidnight(last));
}

export function clockTime(minutesOfDay: number, clock: Settings["clock"]): string {
  const hours = Math.floor(minutesOfDay / 60) % 24;
  const minutes = String(minutesOfDay % 60).padStart(2, "0");
  if (clock === "24h") return `${String(hours).padStart(2, "0")}:${minutes}`;
  return `${hours % 12 || 12}:${minutes} ${hours < 12 ? "AM" : "PM"}`;
}

export function duration(milliseconds: number): string {
  const total = Math.round(milliseconds / MINUTE);
  const hours = Math.floor(total / 60);
  const minutes = total % 60;
  if (hours === 0) return `${minutes} min`;
  return minutes === 0 ? `${hours} h` : `${hours} h ${minutes} min`;
}

export function zoneAbbreviation(instant: number, timeZone: string): string {
  const parts = new Intl.DateTimeFormat("en-GB", { timeZone, timeZoneName: "short" }).formatToParts(
    instant,
  );
  const name = parts.find((part) => part.type === "timeZoneName")?.value ?? timeZone;
  return name === "GMT+0" ? "GMT" : name;
}

export function zoneCity(zone: string): string {
  return zone.slice(zone.lastIndexOf("/") + 1).replaceAll("_", " ");
}

export function counted(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}
