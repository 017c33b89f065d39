import type { Slot, Span } from "../api/types";

export function overlaps(a: Span, b: Span): boolean {
  return a.start < b.end && b.start < a.end;
}

export function contains(span: Span, instant: number): boolean {
  return span.start <= instant && instant < span.end;
}

export function clamp(value: number, lowest: number, highest: number): number {
  return Math.max(lowest, Math.min(highest, value));
}

export function instantsIn(span: Span, step: number): number[] {
  const length = Math.ceil((span.end - span.start) / step);
  return Array.from({ length }, (_, index) => span.start + index * step);
}

export function isSameSlot(a: Slot, b: Slot): boolean {
  return a.roomId === b.roomId && a.start === b.start && a.end === b.end;
}
