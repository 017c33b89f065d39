import { Link } from "react-router";
import type { Column, Task } from "../api/types";
import { Icon } from "../components/Icon";
import { ColumnOptions } from "../components/Options";
import { PriorityBadge } from "../components/PriorityBadge";
import "./BoardCard.css";

interface Props {
  task: Task;
  canEdit: boolean;
  onToggle: () => void;
  onMove: (column: Column) => void;
  onDelete: () => void;
}

export function BoardCard({ task, canEdit, onToggle, onMove, onDelete }: Props) {
  const excerpt = task.description?.split("\n")[0];

  return (
    <li className={task.done ? "board-card done" : "board-card"}>
      <div className="board-card-top">
        <Link className="board-card-title" to={`/tasks/${task.id}`}>
          {task.title}
        </Link>
        <PriorityBadge priority={task.priority} />
      </div>
      {excerpt && <p className="board-card-excerpt">{excerpt}</p>}
      {canEdit && (
        <div className="board-card-controls">
          <label>
            Move to
            <select
              aria-label={`Move to: ${task.title}`}
              value={task.column}
              onChange={(event) => onMove(event.target.value as Column)}
            >
              <ColumnOptions />
            </select>
          </label>
          <button
            className="icon-button"
            aria-label={`${task.done ? "Reopen" : "Complete"} ${task.title}`}
            onClick={onToggle}
          >
            <Icon name={task.done ? "reopen" : "check"} />
          </button>
          <button className="icon-button" aria-label={`Delete ${task.title}`} onClick={onDelete}>
            <Icon name="trash" />
          </button>
        </div>
      )}
    </li>
  );
}
