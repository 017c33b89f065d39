import type { Room } from "../api/types";

export interface RoomFilters {
  city: string;
  seats: number;
  equipment: string[];
}

export function noFilters(): RoomFilters {
  return { city: "", seats: 0, equipment: [] };
}

export function matchesFilters(room: Room, filters: RoomFilters): boolean {
  if (filters.city && room.city !== filters.city) return false;
  if (room.capacity < filters.seats) return false;
  return filters.equipment.every((item) => room.equipment.includes(item));
}

export function distinct(values: string[]): string[] {
  return [...new Set(values)].sort();
}
