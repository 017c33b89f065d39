import { useEffect, useRef, useState, type KeyboardEvent } from "react";
import { createPortal } from "react-dom";
import { errorMessage } from "../api/client";
import type { Member } from "../api/types";
import { removeMember } from "../api/workspace";
import { useToast } from "../components/ToastProvider";
import { displayName } from "../lib/names";
import { trapTab } from "../lib/trapTab";

interface Props {
  member: Member;
  onRemoved: () => void;
  onClose: () => void;
}

export function RemoveMemberDialog({ member, onRemoved, onClose }: Props) {
  const [busy, setBusy] = useState(false);
  const [error, setError] = useState<string | null>(null);
  const cancelRef = useRef<HTMLButtonElement>(null);
  const toast = useToast();

  useEffect(() => {
    const opener = document.activeElement as HTMLElement | null;
    cancelRef.current?.focus();
    return () => opener?.focus();
  }, []);

  // Closing while the request is under way would look as if it had been called off.
  function cancel() {
    if (!busy) onClose();
  }

  function handleKeyDown(event: KeyboardEvent<HTMLElement>) {
    if (event.key === "Escape") cancel();
    trapTab(event);
  }

  async function handleRemove() {
    if (busy) return;
    setBusy(true);
    try {
      await removeMember(member.id);
      toast("Member removed.");
      onRemoved();
      onClose();
    } catch (reason) {
      setError(errorMessage(reason));
      setBusy(false);
    }
  }

  return createPortal(
    <div
      className="backdrop"
      onClick={(event) => {
        if (event.target === event.currentTarget) cancel();
      }}
    >
      <div
        className="dialog"
        role="dialog"
        aria-modal="true"
        aria-labelledby="remove-member-title"
        tabIndex={-1}
        onKeyDown={handleKeyDown}
      >
        <h2 id="remove-member-title">Remove member?</h2>
        <p>
          <strong>{displayName(member)}</strong> will lose access to this workspace.
        </p>
        {error && (
          <p className="error" role="alert">
            {error}
          </p>
        )}
        <div className="dialog-buttons">
          <button ref={cancelRef} className="button" aria-disabled={busy} onClick={cancel}>
            Cancel
          </button>
          <button className="button danger" aria-disabled={busy} onClick={handleRemove}>
            Remove
          </button>
        </div>
      </div>
    </div>,
    document.body,
  );
}
