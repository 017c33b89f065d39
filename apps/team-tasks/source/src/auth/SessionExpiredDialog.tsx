import { useEffect, useRef } from "react";
import { createPortal } from "react-dom";
import { trapTab } from "../lib/trapTab";
import { SignInForm } from "./SignInForm";

interface Props {
  email: string;
  onSignIn: (email: string, password: string) => Promise<void>;
  onSignOut: () => void;
}

// Escape does not close this dialog: nothing behind it works until the user has signed in.
export function SessionExpiredDialog({ email, onSignIn, onSignOut }: Props) {
  const passwordRef = useRef<HTMLInputElement>(null);

  useEffect(() => {
    const opener = document.activeElement as HTMLElement | null;
    passwordRef.current?.focus();
    return () => opener?.focus();
  }, []);

  return createPortal(
    <div
      className="backdrop"
      onMouseDown={(event) => {
        if (event.target === event.currentTarget) event.preventDefault();
      }}
    >
      <div
        className="dialog"
        role="dialog"
        aria-modal="true"
        aria-labelledby="session-expired-title"
        tabIndex={-1}
        onKeyDown={trapTab}
      >
        <h2 id="session-expired-title">Your session has expired</h2>
        <p className="muted">Sign in again to pick up where you left off.</p>
        <SignInForm initialEmail={email} passwordRef={passwordRef} onSignIn={onSignIn} />
        <button className="button quiet" onClick={onSignOut}>
          Sign out
        </button>
      </div>
    </div>,
    document.body,
  );
}
