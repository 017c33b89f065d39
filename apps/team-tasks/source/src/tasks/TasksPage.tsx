import { useState } from "react";
import { errorMessage } from "../api/client";
import type { Task } from "../api/types";
import { useSession } from "../auth/SessionProvider";
import { LoadState } from "../components/LoadState";
import { useToast } from "../components/ToastProvider";
import { useDebounced } from "../hooks/useDebounced";
import { useScrollMemory } from "../hooks/useScrollMemory";
import { Page } from "../layout/Page";
import { DeleteTaskDialog } from "./DeleteTaskDialog";
import { FilterBar } from "./FilterBar";
import { countByStatus, visibleTasks } from "./filters";
import { useFilters } from "./FiltersProvider";
import { NewTaskForm } from "./NewTaskForm";
import { TaskRow } from "./TaskRow";
import { useTasks } from "./useTasks";
import "./TasksPage.css";

export function TasksPage() {
  const { canEdit } = useSession();
  const toast = useToast();
  const [filters, changeFilters] = useFilters();
  const search = useDebounced(filters.search.trim(), 200);
  const { tasks, error, reload, add, change, forget } = useTasks(search);
  const [deleting, setDeleting] = useState<Task | null>(null);
  const scrollerRef = useScrollMemory<HTMLDivElement>("tasks", tasks !== null);

  const visible = visibleTasks(tasks ?? [], filters);

  async function duplicate({ title, description, priority, column }: Task) {
    try {
      await add({ title: `${title} (copy)`, description, priority, column });
      toast("Task duplicated.");
    } catch (reason) {
      toast(`Could not duplicate the task. ${errorMessage(reason)}`, "error");
    }
  }

  return (
    <Page title="Tasks">
      <div className="tasks-page">
        <FilterBar
          filters={filters}
          counts={countByStatus(tasks ?? [], filters)}
          onChange={changeFilters}
        />
        <div className="panel task-panel">
          {canEdit && <NewTaskForm onAdd={(title) => add({ title })} />}
          <div ref={scrollerRef} className="task-scroller">
            {!tasks || error ? (
              <LoadState what="tasks" error={error} onRetry={reload} />
            ) : visible.length === 0 ? (
              <p className="notice">
                {tasks.length === 0 && !search ? "No tasks yet." : "No tasks match."}
              </p>
            ) : (
              <ul className="divided" aria-label="Tasks">
                {visible.map((task) => (
                  <TaskRow
                    key={task.id}
                    task={task}
                    canEdit={canEdit}
                    onChange={(changes) => change(task, changes)}
                    onDuplicate={() => duplicate(task)}
                    onDelete={() => setDeleting(task)}
                  />
                ))}
              </ul>
            )}
          </div>
        </div>
      </div>
      {deleting && (
        <DeleteTaskDialog
          task={deleting}
          onDeleted={() => forget(deleting.id)}
          onClose={() => setDeleting(null)}
        />
      )}
    </Page>
  );
}
