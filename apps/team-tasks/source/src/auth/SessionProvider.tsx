import { createContext, use, useEffect, useRef, useState, type ReactNode } from "react";
import { onUnauthorized } from "../api/client";
import { createSession, deleteSession, getSession } from "../api/session";
import type { Member } from "../api/types";
import { SessionExpiredDialog } from "./SessionExpiredDialog";

interface Session {
  user: Member | null;
  isAdmin: boolean;
  canEdit: boolean;
  signIn: (email: string, password: string) => Promise<void>;
  signOut: () => Promise<void>;
}

const SessionContext = createContext<Session | null>(null);

export function useSession() {
  return use(SessionContext)!;
}

export function SessionProvider({ children }: { children: ReactNode }) {
  const [user, setUser] = useState<Member | null>(null);
  const [loading, setLoading] = useState(true);
  const [expired, setExpired] = useState(false);
  const waitingRequests = useRef<(() => void)[]>([]);

  useEffect(() => {
    let current = true;
    getSession()
      .catch(() => null)
      .then((member) => {
        if (!current) return;
        setUser(member);
        setLoading(false);
      });
    return () => {
      current = false;
    };
  }, []);

  useEffect(() => {
    onUnauthorized(() => {
      setExpired(true);
      return new Promise((resume) => waitingRequests.current.push(resume));
    });
    return () => onUnauthorized(null);
  }, []);

  async function signIn(email: string, password: string) {
    setUser(await createSession(email, password));
    setExpired(false);
    for (const resume of waitingRequests.current.splice(0)) resume();
  }

  async function signOut() {
    await deleteSession();
    waitingRequests.current = [];
    setExpired(false);
    setUser(null);
  }

  if (loading) return <p className="notice">Loading…</p>;

  const isAdmin = user?.role === "admin";
  const canEdit = isAdmin || user?.role === "member";

  return (
    <SessionContext value={{ user, isAdmin, canEdit, signIn, signOut }}>
      {children}
      {expired && user && (
        <SessionExpiredDialog email={user.email} onSignIn={signIn} onSignOut={signOut} />
      )}
    </SessionContext>
  );
}
