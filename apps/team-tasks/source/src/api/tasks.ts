import { request } from "./client";
import type { NewTask, Task, TaskChanges } from "./types";

export function listTasks(search = "") {
  return request<Task[]>("GET", search ? `/tasks?q=${encodeURIComponent(search)}` : "/tasks");
}

export function getTask(id: number) {
  return request<Task>("GET", `/tasks/${id}`);
}

export function createTask(task: NewTask) {
  return request<Task>("POST", "/tasks", task);
}

export function updateTask(id: number, changes: TaskChanges) {
  return request<Task>("PATCH", `/tasks/${id}`, changes);
}

export function deleteTask(id: number) {
  return request<void>("DELETE", `/tasks/${id}`);
}
