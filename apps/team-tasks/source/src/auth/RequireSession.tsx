import type { ReactNode } from "react";
import { Navigate, useLocation } from "react-router";
import { useSession } from "./SessionProvider";

export function RequireSession({ children }: { children: ReactNode }) {
  const { user } = useSession();
  const { pathname, search, hash } = useLocation();
  if (user) return children;

  const next = pathname + search + hash;
  return (
    <Navigate
      replace
      to={next === "/" ? "/sign-in" : `/sign-in?next=${encodeURIComponent(next)}`}
    />
  );
}
