import { Link, useNavigate } from "react-router";
import type { Task, TaskChanges } from "../api/types";
import { ActionsMenu } from "../components/ActionsMenu";
import { PriorityBadge } from "../components/PriorityBadge";
import { formatDateTime } from "../lib/format";
import { COLUMN_NAMES } from "../lib/names";
import "./TaskRow.css";

interface Props {
  task: Task;
  canEdit: boolean;
  onChange: (changes: TaskChanges) => void;
  onDuplicate: () => void;
  onDelete: () => void;
}

export function TaskRow({ task, canEdit, onChange, onDuplicate, onDelete }: Props) {
  const navigate = useNavigate();

  return (
    <li className={task.done ? "task-row done" : "task-row"}>
      <input
        type="checkbox"
        aria-label={`Done: ${task.title}`}
        checked={task.done}
        disabled={!canEdit}
        onChange={(event) => onChange({ done: event.target.checked })}
      />
      <div className="task-row-text">
        <Link className="task-row-title" to={`/tasks/${task.id}`}>
          {task.title}
        </Link>
        <div className="task-row-meta">
          <PriorityBadge priority={task.priority} />
          <span className="badge">{COLUMN_NAMES[task.column]}</span>
          <time dateTime={task.createdAt}>{formatDateTime(task.createdAt)}</time>
        </div>
      </div>
      {canEdit && (
        <ActionsMenu
          label={`Actions for ${task.title}`}
          actions={[
            { label: "Open details", run: () => navigate(`/tasks/${task.id}`) },
            { label: "Duplicate", run: onDuplicate },
            { label: "Delete", danger: true, run: onDelete },
          ]}
        />
      )}
    </li>
  );
}
