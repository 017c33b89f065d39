import { useEffect, useRef, useState, type KeyboardEvent, type SubmitEvent } from "react";
import { createPortal } from "react-dom";
import { errorMessage } from "../api/client";
import type { Column, NewTask } from "../api/types";
import { ColumnOptions } from "../components/Options";
import { trapTab } from "../lib/trapTab";

interface Props {
  onAdd: (task: NewTask) => Promise<void>;
  onClose: () => void;
}

// A stray click on the backdrop does not close this dialog, as that would lose what was typed.
export function NewTaskDialog({ onAdd, onClose }: Props) {
  const [title, setTitle] = useState("");
  const [column, setColumn] = useState<Column>("now");
  const [busy, setBusy] = useState(false);
  const [error, setError] = useState<string | null>(null);
  const titleRef = useRef<HTMLInputElement>(null);

  useEffect(() => {
    const opener = document.activeElement as HTMLElement | null;
    titleRef.current?.focus();
    return () => opener?.focus();
  }, []);

  function handleKeyDown(event: KeyboardEvent<HTMLElement>) {
    if (event.key === "Escape") onClose();
    trapTab(event);
  }

  async function handleSubmit(event: SubmitEvent) {
    event.preventDefault();
    if (busy || !title.trim()) return;
    setBusy(true);
    try {
      await onAdd({ title: title.trim(), column });
      onClose();
    } catch (reason) {
      setError(errorMessage(reason));
      setBusy(false);
    }
  }

  return createPortal(
    <div
      className="backdrop"
      onMouseDown={(event) => {
        if (event.target === event.currentTarget) event.preventDefault();
      }}
    >
      <div
        className="dialog"
        role="dialog"
        aria-modal="true"
        aria-labelledby="new-task-heading"
        tabIndex={-1}
        onKeyDown={handleKeyDown}
      >
        <h2 id="new-task-heading">New task</h2>
        <form className="stack" onSubmit={handleSubmit}>
          <div className="field">
            <label htmlFor="new-task-title">Title</label>
            <input
              id="new-task-title"
              ref={titleRef}
              required
              autoComplete="off"
              maxLength={200}
              value={title}
              onChange={(event) => setTitle(event.target.value)}
            />
          </div>
          <div className="field">
            <label htmlFor="new-task-column">Column</label>
            <select
              id="new-task-column"
              value={column}
              onChange={(event) => setColumn(event.target.value as Column)}
            >
              <ColumnOptions />
            </select>
          </div>
          {error && (
            <p className="error" role="alert">
              {error}
            </p>
          )}
          <div className="dialog-buttons">
            <button type="button" className="button" onClick={onClose}>
              Cancel
            </button>
            <button className="button primary" aria-disabled={busy}>
              Create task
            </button>
          </div>
        </form>
      </div>
    </div>,
    document.body,
  );
}
