import type { Span } from "../api/types";
import { MINUTE, STEP_MINUTES } from "../lib/days";
import { clamp } from "../lib/spans";
import { daySpan, instantAt, minutesAt } from "../lib/zones";

export const HOUR_HEIGHT = 60;

/** Converts between instants and offsets, which are minutes down a column. */
export interface Scale {
  span: Span;
  length: number;
  offsetOf(instant: number): number;
  instantOf(offset: number): number;
}

export function elapsedScale(day: string, zone: string): Scale {
  const span = daySpan(day, zone);
  return {
    span,
    length: (span.end - span.start) / MINUTE,
    offsetOf: (instant) => (clamp(instant, span.start, span.end) - span.start) / MINUTE,
    instantOf: (offset) => span.start + offset * MINUTE,
  };
}

export function wallClockScale(day: string, zone: string): Scale {
  const span = daySpan(day, zone);
  const length = 24 * 60;
  return {
    span,
    length,
    offsetOf(instant) {
      if (instant <= span.start) return 0;
      return instant >= span.end ? length : minutesAt(instant, zone);
    },
    instantOf: (offset) => instantAt(day, offset, zone),
  };
}

export function toPixels(minutes: number): number {
  return (minutes * HOUR_HEIGHT) / 60;
}

export function toMinutes(pixels: number): number {
  return (pixels * 60) / HOUR_HEIGHT;
}

export function placement(scale: Scale, span: Span) {
  const top = scale.offsetOf(span.start);
  const length = Math.max(scale.offsetOf(span.end) - top, STEP_MINUTES);
  return { top: `${toPixels(top)}px`, height: `${toPixels(length)}px` };
}
