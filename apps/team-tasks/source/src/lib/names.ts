import type { Column, Member, Priority, Role } from "../api/types";

export const COLUMNS: Column[] = ["now", "next", "later"];
export const COLUMN_NAMES: Record<Column, string> = { now: "Now", next: "Next", later: "Later" };

export const PRIORITIES: Priority[] = ["high", "medium", "low"];
export const PRIORITY_NAMES: Record<Priority, string> = {
  high: "High",
  medium: "Medium",
  low: "Low",
};

export const ROLE_NAMES: Record<Role, string> = {
  admin: "Admin",
  member: "Member",
  viewer: "Viewer",
};

export function displayName(member: Member) {
  return member.name ?? member.email;
}
