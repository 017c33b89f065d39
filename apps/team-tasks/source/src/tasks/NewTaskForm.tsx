import { useState, type SubmitEvent } from "react";
import { errorMessage } from "../api/client";
import { useToast } from "../components/ToastProvider";
import "./NewTaskForm.css";

export function NewTaskForm({ onAdd }: { onAdd: (title: string) => Promise<void> }) {
  const [title, setTitle] = useState("");
  const [saving, setSaving] = useState(false);
  const toast = useToast();

  async function handleSubmit(event: SubmitEvent) {
    event.preventDefault();
    if (saving || !title.trim()) return;
    setSaving(true);
    try {
      await onAdd(title.trim());
      setTitle((current) => (current === title ? "" : current));
    } catch (error) {
      toast(`Could not add the task. ${errorMessage(error)}`, "error");
    } finally {
      setSaving(false);
    }
  }

  return (
    <form className="new-task" onSubmit={handleSubmit}>
      <label htmlFor="new-task">New task</label>
      <input
        id="new-task"
        placeholder="What needs doing?"
        autoComplete="off"
        maxLength={200}
        value={title}
        onChange={(event) => setTitle(event.target.value)}
      />
      <button className="button primary" disabled={saving}>
        Add
      </button>
    </form>
  );
}
