import { request } from "./client";
import type { ActivityEntry, Member, Settings } from "./types";

export function listMembers() {
  return request<Member[]>("GET", "/members");
}

export function removeMember(id: number) {
  return request<void>("DELETE", `/members/${id}`);
}

export function listActivity() {
  return request<ActivityEntry[]>("GET", "/activity");
}

export function getSettings() {
  return request<Settings>("GET", "/settings");
}

export function updateSettings(changes: Partial<Settings>) {
  return request<Settings>("PATCH", "/settings", changes);
}
