import type { Booking, Slot } from "../api/types";
import { MINUTE, STEP, STEP_MINUTES } from "../lib/days";
import { clamp } from "../lib/spans";
import type { Column } from "./columns";

const CLICKED_MINUTES = 30;

export interface GridPoint {
  column: Column;
  offset: number;
}

export type Gesture = { kind: "create" } | { kind: "move" | "resize"; booking: Booking };

function stepAt({ column, offset }: GridPoint): number {
  const step = Math.floor(offset / STEP_MINUTES) * STEP_MINUTES;
  return clamp(step, 0, column.scale.length - STEP_MINUTES);
}

function distance(from: GridPoint, to: GridPoint): number {
  return Math.round((to.offset - from.offset) / STEP_MINUTES) * STEP_MINUTES;
}

export function clickedSlot(point: GridPoint): Slot {
  const { room, scale } = point.column;
  const start = scale.instantOf(stepAt(point));
  return {
    roomId: room.id,
    start,
    end: Math.min(start + CLICKED_MINUTES * MINUTE, scale.span.end),
  };
}

function selectedSlot(from: GridPoint, to: GridPoint): Slot {
  const { room, scale } = from.column;
  const instants = [from, to].map((point) => scale.instantOf(stepAt(point)));
  return { roomId: room.id, start: Math.min(...instants), end: Math.max(...instants) + STEP };
}

function movedSlot(booking: Booking, from: GridPoint, to: GridPoint): Slot {
  const { room, scale } = to.column;
  const origin = from.column.scale;
  const length = booking.end - booking.start;
  const beforeMidnight = Math.max(origin.span.start - booking.start, 0);
  const isCut = beforeMidnight > 0 || booking.end > origin.span.end;
  const wanted = origin.offsetOf(booking.start) + distance(from, to);
  const offset = isCut ? wanted : clamp(wanted, 0, scale.length - length / MINUTE);
  const start = scale.instantOf(offset) - beforeMidnight;
  return { roomId: room.id, start, end: start + length };
}

function resizedSlot(booking: Booking, from: GridPoint, to: GridPoint): Slot {
  const { scale } = from.column;
  const offset = Math.min(scale.offsetOf(booking.end) + distance(from, to), scale.length);
  const end = Math.max(scale.instantOf(offset), booking.start + STEP);
  return { roomId: booking.roomId, start: booking.start, end };
}

export function slotOf(gesture: Gesture, from: GridPoint, to: GridPoint): Slot {
  switch (gesture.kind) {
    case "create":
      return selectedSlot(from, to);
    case "move":
      return movedSlot(gesture.booking, from, to);
    case "resize":
      return resizedSlot(gesture.booking, from, to);
  }
}
