import type { KeyboardEvent } from "react";

const FOCUSABLE = ":is(a[href], button, input, select, textarea):not(:disabled)";

/** Keeps Tab and Shift+Tab inside the element that handles the event. */
export function trapTab(event: KeyboardEvent<HTMLElement>) {
  if (event.key !== "Tab") return;
  const controls = [...event.currentTarget.querySelectorAll<HTMLElement>(FOCUSABLE)];
  const first = controls.at(0);
  const last = controls.at(-1);
  const atEdge = event.shiftKey
    ? event.target === first || event.target === event.currentTarget
    : event.target === last;
  if (atEdge) {
    event.preventDefault();
    (event.shiftKey ? last : first)?.focus();
  }
}
