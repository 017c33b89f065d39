import type { BookingFields, Room } from "../api/types";
import { isDay } from "../lib/days";
import { isOpenThroughout } from "../lib/openingHours";

const LONGEST_TITLE = 80;
const LONGEST_NOTES = 500;

export type Problems = Partial<Record<"title" | "day" | "time" | "attendees" | "notes", string>>;

interface Context {
  day: string;
  room: Room;
  openingHours: string;
  hasMoved: boolean;
  now: number;
}

function timeProblem(fields: BookingFields, context: Context): string | undefined {
  if (fields.end <= fields.start) return "The end must be after the start.";
  if (!context.hasMoved) return undefined;
  if (fields.end <= context.now) return "That time has already passed.";
  if (!isOpenThroughout(context.room, fields)) {
    return `${context.room.name} is only open ${context.openingHours}, ${context.room.city} time.`;
  }
  return undefined;
}

export function validate(fields: BookingFields, context: Context): Problems {
  const { room } = context;
  const problems: Problems = {};
  if (!fields.title) problems.title = "Enter a title.";
  if (fields.title.length > LONGEST_TITLE)
    problems.title = `Use at most ${LONGEST_TITLE} characters.`;
  if (fields.notes.length > LONGEST_NOTES)
    problems.notes = `Use at most ${LONGEST_NOTES} characters.`;
  if (!isDay(context.day)) problems.day = "Enter a date.";
  if (fields.attendeeIds.length + 1 > room.capacity) {
    problems.attendees = `${room.name} seats only ${room.capacity} people, including the organiser.`;
  }
  const time = timeProblem(fields, context);
  if (time) problems.time = time;
  return problems;
}
