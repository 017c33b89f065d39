import { useLayoutEffect, useRef } from "react";

const offsets = new Map<string, number>();

/** Returns a ref for a scrolling element, which comes back at the offset where it was left. */
export function useScrollMemory<T extends HTMLElement>(name: string, hasContent: boolean) {
  const ref = useRef<T>(null);

  useLayoutEffect(() => {
    const element = ref.current;
    if (!element || !hasContent) return;
    element.scrollTop = offsets.get(name) ?? 0;
    return () => {
      offsets.set(name, element.scrollTop);
    };
  }, [name, hasContent]);

  return ref;
}
