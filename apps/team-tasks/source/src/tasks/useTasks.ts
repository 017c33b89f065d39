import { useEffect, useState } from "react";
import { errorMessage } from "../api/client";
import { createTask, listTasks } from "../api/tasks";
import type { NewTask, Task } from "../api/types";
import { useTaskChanges } from "./useTaskChanges";

export function useTasks(search = "") {
  const [saved, setSaved] = useState<Task[] | null>(null);
  const [error, setError] = useState<string | null>(null);
  const [version, setVersion] = useState(0);

  useEffect(() => {
    let current = true;
    setError(null);
    listTasks(search).then(
      (tasks) => {
        if (current) setSaved(tasks);
      },
      (reason) => {
        if (current) setError(errorMessage(reason));
      },
    );
    return () => {
      current = false;
    };
  }, [search, version]);

  const { change, withPending } = useTaskChanges((updated) => {
    setSaved((tasks) => tasks && tasks.map((task) => (task.id === updated.id ? updated : task)));
  });

  function reload() {
    setVersion((previous) => previous + 1);
  }

  async function add(fields: NewTask) {
    const created = await createTask(fields);
    // Only the server knows whether the new task matches the search.
    if (search || !saved) reload();
    else setSaved((tasks) => tasks && [...tasks.filter((task) => task.id !== created.id), created]);
  }

  function forget(id: number) {
    setSaved((tasks) => tasks && tasks.filter((task) => task.id !== id));
  }

  return { tasks: saved && saved.map(withPending), error, reload, add, change, forget };
}
