import { ref } from "vue";

export interface Toast {
  id: number;
  text: string;
  kind: "success" | "error";
}

const LIFETIME_MS = { success: 4000, error: 8000 };
const MOST_TOASTS = 3;

export const toasts = ref<Toast[]>([]);

let lastId = 0;

export function dismissToast(id: number) {
  toasts.value = toasts.value.filter((toast) => toast.id !== id);
}

export function showToast(text: string, kind: Toast["kind"] = "success") {
  const id = ++lastId;
  toasts.value = [...toasts.value, { id, text, kind }].slice(-MOST_TOASTS);
  setTimeout(() => dismissToast(id), LIFETIME_MS[kind]);
}
