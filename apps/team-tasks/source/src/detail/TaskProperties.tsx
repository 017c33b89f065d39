import type { Column, Priority, Task, TaskChanges } from "../api/types";
import { ColumnOptions, PriorityOptions } from "../components/Options";
import { formatDateTime } from "../lib/format";

interface Props {
  task: Task;
  canEdit: boolean;
  onChange: (changes: TaskChanges) => void;
}

export function TaskProperties({ task, canEdit, onChange }: Props) {
  return (
    <section className="panel padded stack" aria-label="Properties">
      <label className="checkbox">
        <input
          type="checkbox"
          checked={task.done}
          disabled={!canEdit}
          onChange={(event) => onChange({ done: event.target.checked })}
        />
        Done
      </label>
      <div className="field">
        <label htmlFor="priority">Priority</label>
        <select
          id="priority"
          value={task.priority ?? ""}
          disabled={!canEdit}
          onChange={(event) => onChange({ priority: event.target.value as Priority })}
        >
          {!task.priority && <option value="">None</option>}
          <PriorityOptions />
        </select>
      </div>
      <div className="field">
        <label htmlFor="column">Column</label>
        <select
          id="column"
          value={task.column}
          disabled={!canEdit}
          onChange={(event) => onChange({ column: event.target.value as Column })}
        >
          <ColumnOptions />
        </select>
      </div>
      <dl className="task-facts">
        <dt>Created by</dt>
        <dd>{task.creatorName ?? "Unknown"}</dd>
        <dt>Created</dt>
        <dd>
          <time dateTime={task.createdAt}>{formatDateTime(task.createdAt)}</time>
        </dd>
        <dt>Updated</dt>
        <dd>
          {task.updatedAt ? (
            <time dateTime={task.updatedAt}>{formatDateTime(task.updatedAt)}</time>
          ) : (
            "Never"
          )}
        </dd>
      </dl>
    </section>
  );
}
