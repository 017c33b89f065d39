import type { Room, Slot } from "../api/types";
import { counted, longDay, shortDay } from "../lib/format";
import { overlaps } from "../lib/spans";
import { elapsedScale, wallClockScale, type Scale } from "./scale";

export interface Column {
  key: string;
  heading: string;
  caption: string;
  label: string;
  highlighted: boolean;
  room: Room;
  scale: Scale;
}

export interface HourMark {
  offset: number;
  label: string;
}

export function roomColumns(rooms: Room[], day: string, zone: string): Column[] {
  const scale = elapsedScale(day, zone);
  return rooms.map((room) => ({
    key: `${room.id} ${day}`,
    heading: room.name,
    caption: `${room.city} · ${counted(room.capacity, "seat")}`,
    label: room.name,
    highlighted: false,
    room,
    scale,
  }));
}

export function dayColumns(room: Room, days: string[], today: string, zone: string): Column[] {
  return days.map((day) => ({
    key: `${room.id} ${day}`,
    heading: shortDay(day),
    caption: day === today ? "Today" : "",
    label: longDay(day),
    highlighted: day === today,
    room,
    scale: wallClockScale(day, zone),
  }));
}

export function liesIn(column: Column, slot: Slot): boolean {
  return slot.roomId === column.room.id && overlaps(slot, column.scale.span);
}
