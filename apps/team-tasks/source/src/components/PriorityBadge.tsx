import type { Priority } from "../api/types";
import { PRIORITY_NAMES } from "../lib/names";
import "./PriorityBadge.css";

export function PriorityBadge({ priority }: { priority: Priority | null }) {
  if (!priority) return null;
  return <span className={`badge priority-${priority}`}>{PRIORITY_NAMES[priority]}</span>;
}
