const FOCUSABLE = "a[href], button, input, select, textarea, [tabindex='0']";

export function trapTab(event: KeyboardEvent, container: HTMLElement) {
  const controls = [...container.querySelectorAll<HTMLElement>(FOCUSABLE)].filter(
    (control) => !control.matches(":disabled"),
  );
  const [edge, target] = event.shiftKey
    ? [controls[0], controls.at(-1)]
    : [controls.at(-1), controls[0]];
  if (document.activeElement === edge) {
    event.preventDefault();
    target?.focus();
  }
}
