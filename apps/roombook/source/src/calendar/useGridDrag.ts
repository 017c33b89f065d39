import { onUnmounted, shallowRef } from "vue";
import type { Slot } from "../api/types";
import { slotOf, type Gesture, type GridPoint } from "./gestures";

const THRESHOLD_PX = 4;

export interface Drag {
  gesture: Gesture;
  slot: Slot;
}

export function useGridDrag(pointAt: (event: MouseEvent) => GridPoint, drop: (drag: Drag) => void) {
  const drag = shallowRef<Drag>();
  let listeners: AbortController | undefined;
  let hasDragged = false;

  function stop() {
    listeners?.abort();
    drag.value = undefined;
  }

  function begin(press: PointerEvent, gesture: Gesture) {
    // A finger scrolls the grid.
    if (press.button !== 0 || press.pointerType === "touch") return;
    stop();
    const from = pointAt(press);

    function follow(event: PointerEvent) {
      const travelled = Math.hypot(event.clientX - press.clientX, event.clientY - press.clientY);
      if (!drag.value && travelled < THRESHOLD_PX) return;
      hasDragged = true;
      drag.value = { gesture, slot: slotOf(gesture, from, pointAt(event)) };
    }

    function release() {
      const finished = drag.value;
      stop();
      if (finished) drop(finished);
    }

    listeners = new AbortController();
    const options = { signal: listeners.signal };
    window.addEventListener("pointermove", follow, options);
    window.addEventListener("pointerup", release, options);
    window.addEventListener("pointercancel", stop, options);
    window.addEventListener("keydown", (event) => event.key === "Escape" && stop(), options);
  }

  function forgetDrag() {
    hasDragged = false;
  }

  function swallowClickAfterDrag(event: MouseEvent) {
    const isFromKeyboard = event.detail === 0;
    if (hasDragged && !isFromKeyboard) event.stopPropagation();
  }

  onUnmounted(stop);

  return { drag, begin, forgetDrag, swallowClickAfterDrag };
}
