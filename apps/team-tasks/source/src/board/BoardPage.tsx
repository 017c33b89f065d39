import { useState } from "react";
import type { Task } from "../api/types";
import { useSession } from "../auth/SessionProvider";
import { Icon } from "../components/Icon";
import { LoadState } from "../components/LoadState";
import { Page } from "../layout/Page";
import { COLUMNS } from "../lib/names";
import { DeleteTaskDialog } from "../tasks/DeleteTaskDialog";
import { useTasks } from "../tasks/useTasks";
import { BoardCard } from "./BoardCard";
import { BoardColumn } from "./BoardColumn";
import { NewTaskDialog } from "./NewTaskDialog";
import "./BoardPage.css";

export function BoardPage() {
  const { canEdit } = useSession();
  const { tasks, error, reload, add, change, forget } = useTasks();
  const [adding, setAdding] = useState(false);
  const [deleting, setDeleting] = useState<Task | null>(null);

  const newTaskButton = (
    <button className="button primary" onClick={() => setAdding(true)}>
      <Icon name="plus" />
      New task
    </button>
  );

  return (
    <Page title="Board" actions={canEdit && newTaskButton}>
      {!tasks ? (
        <LoadState what="the board" error={error} onRetry={reload} />
      ) : (
        <div className="board">
          {COLUMNS.map((column) => {
            const cards = tasks
              .filter((task) => task.column === column)
              .sort((a, b) => a.position - b.position);
            return (
              <BoardColumn key={column} column={column} count={cards.length}>
                {cards.map((task) => (
                  <BoardCard
                    key={task.id}
                    task={task}
                    canEdit={canEdit}
                    onToggle={() => change(task, { done: !task.done })}
                    // A move renumbers the other cards too.
                    onMove={(target) => change(task, { column: target }).then(reload)}
                    onDelete={() => setDeleting(task)}
                  />
                ))}
              </BoardColumn>
            );
          })}
        </div>
      )}
      {adding && (
        <NewTaskDialog onAdd={(task) => add(task).then(reload)} onClose={() => setAdding(false)} />
      )}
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
