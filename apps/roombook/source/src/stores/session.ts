import { computed, ref } from "vue";
import { getDirectory, getSession, putSettings } from "../api/people";
import type { Booking, Person, Room, Settings } from "../api/types";
import { deviceZone } from "../lib/zones";

const person = ref<Person>();

export const people = ref<Person[]>([]);
export const rooms = ref<Room[]>([]);

export const me = computed(() => {
  if (!person.value) throw new Error("The session has not been loaded.");
  return person.value;
});
export const settings = computed(() => me.value.settings);
export const zone = computed(() => settings.value.timeZone ?? deviceZone());

/** Resolves to the number of the latest event, from which live updates go on. */
export async function loadSession(): Promise<number> {
  person.value = await getSession();
  const directory = await getDirectory();
  people.value = directory.people;
  rooms.value = directory.rooms;
  return directory.seq;
}

export async function saveSettings(changed: Settings) {
  person.value = await putSettings(changed);
}

export function roomById(id: number): Room {
  return rooms.value.find((room) => room.id === id) ?? rooms.value[0];
}

export function nameOf(id: number): string {
  return people.value.find((each) => each.id === id)?.name ?? "A former colleague";
}

export function canChange(booking: Booking): boolean {
  return me.value.role === "admin" || booking.organiserId === me.value.id;
}

export function involvesMe(booking: Booking): boolean {
  return booking.organiserId === me.value.id || booking.attendeeIds.includes(me.value.id);
}
