import { useEffect, useRef, useState, type KeyboardEvent } from "react";
import { createPortal } from "react-dom";
import { errorMessage } from "../api/client";
import { deleteTask } from "../api/tasks";
import type { Task } from "../api/types";
import { useToast } from "../components/ToastProvider";
import { trapTab } from "../lib/trapTab";

interface Props {
  task: Task;
  onDeleted: () => void;
  onClose: () => void;
}

export function DeleteTaskDialog({ task, onDeleted, onClose }: Props) {
  const [busy, setBusy] = useState(false);
  const [error, setError] = useState<string | null>(null);
  const cancelRef = useRef<HTMLButtonElement>(null);
  const toast = useToast();

  useEffect(() => {
    const opener = document.activeElement as HTMLElement | null;
    cancelRef.current?.focus();
    return () => opener?.focus();
  }, []);

  function handleKeyDown(event: KeyboardEvent<HTMLElement>) {
    if (event.key === "Escape") onClose();
    trapTab(event);
  }

  async function handleDelete() {
    if (busy) return;
    setBusy(true);
    try {
      await deleteTask(task.id);
      toast("Task deleted.");
      onDeleted();
      onClose();
    } catch (reason) {
      setError(errorMessage(reason));
      setBusy(false);
    }
  }

  return createPortal(
    <div
      className="backdrop"
      onClick={(event) => {
        if (event.target === event.currentTarget) onClose();
      }}
    >
      <div
        className="dialog"
        role="dialog"
        aria-modal="true"
        aria-labelledby="delete-task-title"
        tabIndex={-1}
        onKeyDown={handleKeyDown}
      >
        <h2 id="delete-task-title">Delete task?</h2>
        <p>
          <strong>{task.title}</strong> will be deleted for everyone.
        </p>
        {error && (
          <p className="error" role="alert">
            {error}
          </p>
        )}
        <div className="dialog-buttons">
          <button ref={cancelRef} className="button" onClick={onClose}>
            Cancel
          </button>
          <button className="button danger" aria-disabled={busy} onClick={handleDelete}>
            Delete
          </button>
        </div>
      </div>
    </div>,
    document.body,
  );
}
