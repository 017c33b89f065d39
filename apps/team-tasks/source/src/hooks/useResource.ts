import { useCallback, useEffect, useState } from "react";
import { errorMessage } from "../api/client";

/** Calls `load` on mount and whenever it changes. */
export function useResource<T>(load: () => Promise<T>) {
  const [data, setData] = useState<T | null>(null);
  const [error, setError] = useState<string | null>(null);
  const [version, setVersion] = useState(0);

  useEffect(() => {
    let current = true;
    setError(null);
    load().then(
      (result) => {
        if (current) setData(result);
      },
      (reason) => {
        if (current) setError(errorMessage(reason));
      },
    );
    return () => {
      current = false;
    };
  }, [load, version]);

  const reload = useCallback(() => setVersion((previous) => previous + 1), []);

  return { data, setData, error, reload };
}
