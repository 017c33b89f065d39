import { useState } from "react";
import { errorMessage } from "../api/client";
import { updateTask } from "../api/tasks";
import type { Task, TaskChanges } from "../api/types";
import { useToast } from "../components/ToastProvider";

interface PendingChange {
  taskId: number;
  changes: TaskChanges;
}

/** Shows a change at once, by laying it over the saved task until the server has answered. */
export function useTaskChanges(onSaved: (task: Task) => void) {
  const [pending, setPending] = useState<PendingChange[]>([]);
  const toast = useToast();

  async function change(task: Task, changes: TaskChanges) {
    const entry = { taskId: task.id, changes };
    setPending((current) => [...current, entry]);
    try {
      onSaved(await updateTask(task.id, changes));
    } catch (error) {
      toast(`Could not update "${task.title}". ${errorMessage(error)}`, "error");
    } finally {
      setPending((current) => current.filter((other) => other !== entry));
    }
  }

  function withPending(task: Task): Task {
    return pending
      .filter((entry) => entry.taskId === task.id)
      .reduce((result, entry) => ({ ...result, ...entry.changes }), task);
  }

  return { change, withPending };
}
