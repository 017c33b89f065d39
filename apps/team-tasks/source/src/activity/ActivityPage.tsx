import { listActivity } from "../api/workspace";
import { LoadState } from "../components/LoadState";
import { useResource } from "../hooks/useResource";
import { Page } from "../layout/Page";
import { ActivityRow } from "./ActivityRow";

export function ActivityPage() {
  const { data: entries, error, reload } = useResource(listActivity);

  return (
    <Page title="Activity">
      <div className="page-content">
        {!entries ? (
          <LoadState what="activity" error={error} onRetry={reload} />
        ) : entries.length === 0 ? (
          <p className="panel notice">No activity yet.</p>
        ) : (
          <ul className="panel divided" aria-label="Activity">
            {entries.map((entry) => (
              <ActivityRow key={entry.id} entry={entry} />
            ))}
          </ul>
        )}
      </div>
    </Page>
  );
}
