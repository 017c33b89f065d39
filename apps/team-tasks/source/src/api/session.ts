import { request } from "./client";
import type { Member } from "./types";

export function getSession() {
  return request<Member>("GET", "/session");
}

export function createSession(email: string, password: string) {
  return request<Member>("POST", "/session", { email, password });
}

export function deleteSession() {
  return request<void>("DELETE", "/session");
}
