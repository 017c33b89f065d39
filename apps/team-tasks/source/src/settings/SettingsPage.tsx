import { getSettings } from "../api/workspace";
import { LoadState } from "../components/LoadState";
import { useResource } from "../hooks/useResource";
import { Page } from "../layout/Page";
import { SettingsForm } from "./SettingsForm";

export function SettingsPage() {
  const { data: settings, setData, error, reload } = useResource(getSettings);

  return (
    <Page title="Settings">
      {settings ? (
        <SettingsForm saved={settings} onSaved={setData} />
      ) : (
        <LoadState what="settings" error={error} onRetry={reload} />
      )}
    </Page>
  );
}
