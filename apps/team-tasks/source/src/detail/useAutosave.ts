import { useEffect, useEffectEvent, useRef, useState } from "react";
import { errorMessage } from "../api/client";

const DELAY_MS = 600;

type Status = "idle" | "saving" | "saved" | "failed";

/** A text that is saved after a pause in typing, with one request under way at a time. */
export function useAutosave(initial: string, save: (text: string) => Promise<void>) {
  const [text, setText] = useState(initial);
  const [status, setStatus] = useState<Status>("idle");
  const [error, setError] = useState<string | null>(null);
  const latest = useRef(initial);
  const saved = useRef(initial);
  const inFlight = useRef(false);
  const timer = useRef<number>(undefined);

  async function flush() {
    clearTimeout(timer.current);
    if (inFlight.current) return;
    inFlight.current = true;
    try {
      while (latest.current !== saved.current) {
        const sending = latest.current;
        setStatus("saving");
        await save(sending);
        saved.current = sending;
      }
      setStatus((current) => (current === "idle" ? "idle" : "saved"));
    } catch (reason) {
      setError(errorMessage(reason));
      setStatus("failed");
    } finally {
      inFlight.current = false;
    }
  }

  function edit(value: string) {
    latest.current = value;
    setText(value);
    setStatus("saving");
    clearTimeout(timer.current);
    timer.current = setTimeout(flush, DELAY_MS);
  }

  const flushOnLeave = useEffectEvent(flush);
  useEffect(() => () => void flushOnLeave(), []);

  return { text, edit, status, error, flush };
}
