import { request } from "./client";
import type { Person, Room, Settings } from "./types";

export function getSession() {
  return request<Person>("GET", "/session");
}

export function signIn(email: string, password: string) {
  return request<Person>("POST", "/session", { email, password });
}

export function signOut() {
  return request<void>("DELETE", "/session");
}

export function getDirectory() {
  return request<{ people: Person[]; rooms: Room[]; seq: number }>("GET", "/directory");
}

export function putSettings(settings: Settings) {
  return request<Person>("PUT", "/settings", settings);
}
