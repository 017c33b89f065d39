import { updateTask } from "../api/tasks";
import type { Task } from "../api/types";
import { useAutosave } from "./useAutosave";

const STATUS_TEXT = { idle: "", saving: "Saving…", saved: "Saved" };

interface Props {
  task: Task;
  readOnly: boolean;
  onSaved: (task: Task) => void;
}

export function DescriptionEditor({ task, readOnly, onSaved }: Props) {
  const { text, edit, status, error, flush } = useAutosave(
    task.description ?? "",
    async (description) => {
      onSaved(await updateTask(task.id, { description }));
    },
  );

  return (
    <div className="field">
      <label htmlFor="description">Description</label>
      <textarea
        id="description"
        rows={7}
        placeholder={readOnly ? "No description" : "Add some detail"}
        readOnly={readOnly}
        value={text}
        onChange={(event) => edit(event.target.value)}
      />
      {status === "failed" ? (
        <div className="save-status small error" role="alert">
          Could not save the description. {error}
          <button className="button" onClick={flush}>
            Try again
          </button>
        </div>
      ) : (
        <p className="save-status small muted" role="status">
          {STATUS_TEXT[status]}
        </p>
      )}
    </div>
  );
}
