import type { Priority, Task } from "../api/types";

export type StatusFilter = "all" | "open" | "done";
export type Sort = "newest" | "oldest" | "priority" | "title";

export interface Filters {
  search: string;
  status: StatusFilter;
  priority: Priority | "any";
  sort: Sort;
}

export const DEFAULT_FILTERS: Filters = {
  search: "",
  status: "all",
  priority: "any",
  sort: "newest",
};

const PRIORITY_RANK: Record<Priority, number> = { high: 3, medium: 2, low: 1 };

function rank(task: Task) {
  return task.priority ? PRIORITY_RANK[task.priority] : 0;
}

function byAge(a: Task, b: Task) {
  return a.createdAt.localeCompare(b.createdAt) || a.id - b.id;
}

const COMPARE: Record<Sort, (a: Task, b: Task) => number> = {
  newest: (a, b) => byAge(b, a),
  oldest: byAge,
  priority: (a, b) => rank(b) - rank(a) || byAge(b, a),
  title: (a, b) => a.title.localeCompare(b.title),
};

function hasStatus(task: Task, status: StatusFilter) {
  return status === "all" || task.done === (status === "done");
}

function hasPriority(task: Task, priority: Filters["priority"]) {
  return priority === "any" || task.priority === priority;
}

export function visibleTasks(tasks: Task[], filters: Filters) {
  return tasks
    .filter((task) => hasStatus(task, filters.status) && hasPriority(task, filters.priority))
    .sort(COMPARE[filters.sort]);
}

/** How many tasks each status would show, with the other filters as they are. */
export function countByStatus(tasks: Task[], filters: Filters): Record<StatusFilter, number> {
  const matching = tasks.filter((task) => hasPriority(task, filters.priority));
  const done = matching.filter((task) => task.done).length;
  return { all: matching.length, open: matching.length - done, done };
}
