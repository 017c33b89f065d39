import type { Column, Priority, Settings } from "../api/types";
import { ColumnOptions, PriorityOptions } from "../components/Options";

interface Props {
  values: Settings;
  disabled: boolean;
  onChange: (changes: Partial<Settings>) => void;
}

export function SettingsFields({ values, disabled, onChange }: Props) {
  return (
    <fieldset className="settings-fields stack" disabled={disabled}>
      <section className="panel padded stack" aria-labelledby="settings-workspace">
        <h2 id="settings-workspace">Workspace</h2>
        <div className="field-pair">
          <div className="field">
            <label htmlFor="workspace-name">Workspace name</label>
            <input
              id="workspace-name"
              required
              maxLength={60}
              value={values.workspaceName}
              onChange={(event) => onChange({ workspaceName: event.target.value })}
            />
          </div>
          <div className="field">
            <label htmlFor="contact-email">Contact email</label>
            <input
              id="contact-email"
              type="email"
              required
              value={values.contactEmail}
              onChange={(event) => onChange({ contactEmail: event.target.value })}
            />
          </div>
        </div>
        <div className="field">
          <label htmlFor="workspace-description">Description</label>
          <textarea
            id="workspace-description"
            rows={3}
            value={values.description}
            onChange={(event) => onChange({ description: event.target.value })}
          />
        </div>
        <label className="checkbox">
          <input
            type="checkbox"
            checked={values.weeklyDigest}
            onChange={(event) => onChange({ weeklyDigest: event.target.checked })}
          />
          Send a weekly digest
        </label>
      </section>
      <section className="panel padded stack" aria-labelledby="settings-new-tasks">
        <h2 id="settings-new-tasks">New tasks</h2>
        <div className="field-pair">
          <div className="field">
            <label htmlFor="default-priority">Default priority</label>
            <select
              id="default-priority"
              value={values.defaultPriority}
              onChange={(event) => onChange({ defaultPriority: event.target.value as Priority })}
            >
              <PriorityOptions />
            </select>
          </div>
          <div className="field">
            <label htmlFor="default-column">Default column</label>
            <select
              id="default-column"
              value={values.defaultColumn}
              onChange={(event) => onChange({ defaultColumn: event.target.value as Column })}
            >
              <ColumnOptions />
            </select>
          </div>
        </div>
      </section>
    </fieldset>
  );
}
