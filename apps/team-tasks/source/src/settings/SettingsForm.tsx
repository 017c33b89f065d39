import { useState, type SubmitEvent } from "react";
import { errorMessage } from "../api/client";
import type { Settings } from "../api/types";
import { updateSettings } from "../api/workspace";
import { useSession } from "../auth/SessionProvider";
import { useToast } from "../components/ToastProvider";
import { formatDateTime } from "../lib/format";
import { SettingsFields } from "./SettingsFields";
import "./SettingsForm.css";

interface Props {
  saved: Settings;
  onSaved: (settings: Settings) => void;
}

export function SettingsForm({ saved, onSaved }: Props) {
  const { isAdmin } = useSession();
  const toast = useToast();
  const [draft, setDraft] = useState(saved);
  const [saving, setSaving] = useState(false);

  async function handleSubmit(event: SubmitEvent) {
    event.preventDefault();
    if (saving) return;
    setSaving(true);
    try {
      const settings = await updateSettings(draft);
      onSaved(settings);
      setDraft((current) => (current === draft ? settings : current));
      toast("Settings saved.");
    } catch (error) {
      toast(`Could not save the settings. ${errorMessage(error)}`, "error");
    } finally {
      setSaving(false);
    }
  }

  return (
    <form className="settings-form" onSubmit={handleSubmit}>
      <div className="page-content">
        {!isAdmin && <p className="muted">Only admins can change these settings.</p>}
        <SettingsFields
          values={draft}
          disabled={!isAdmin}
          onChange={(changes) => setDraft({ ...draft, ...changes })}
        />
        {isAdmin && (
          <button className="button primary settings-save" disabled={saving}>
            Save
          </button>
        )}
      </div>
      <div className="settings-toolbar">
        {isAdmin && (
          <button type="button" className="button" onClick={() => setDraft(saved)}>
            Discard changes
          </button>
        )}
        <p className="muted small">
          Last changed <time dateTime={saved.updatedAt}>{formatDateTime(saved.updatedAt)}</time>
        </p>
      </div>
    </form>
  );
}
