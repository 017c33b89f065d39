import { onUnmounted, ref } from "vue";

const TICK_MS = 30_000;

export function useNow() {
  const now = ref(Date.now());
  const timer = setInterval(() => (now.value = Date.now()), TICK_MS);
  onUnmounted(() => clearInterval(timer));
  return now;
}
