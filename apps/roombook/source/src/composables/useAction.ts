import { ref } from "vue";
import { messageOf } from "../api/client";

/** Runs one request at a time, and keeps the reason if it fails. */
export function useAction(action: () => Promise<void>) {
  const busy = ref(false);
  const error = ref("");

  async function run() {
    if (busy.value) return;
    busy.value = true;
    error.value = "";
    try {
      await action();
    } catch (reason) {
      error.value = messageOf(reason);
    } finally {
      busy.value = false;
    }
  }

  return { busy, error, run };
}
