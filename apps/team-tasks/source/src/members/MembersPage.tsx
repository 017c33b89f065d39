import { useState } from "react";
import type { Member } from "../api/types";
import { listMembers } from "../api/workspace";
import { useSession } from "../auth/SessionProvider";
import { LoadState } from "../components/LoadState";
import { useResource } from "../hooks/useResource";
import { Page } from "../layout/Page";
import { MemberRow } from "./MemberRow";
import { RemoveMemberDialog } from "./RemoveMemberDialog";

export function MembersPage() {
  const { user, isAdmin } = useSession();
  const { data: members, setData, error, reload } = useResource(listMembers);
  const [removing, setRemoving] = useState<Member | null>(null);

  function forget(id: number) {
    setData((current) => current && current.filter((member) => member.id !== id));
  }

  return (
    <Page title="Members">
      <div className="page-content">
        {!members ? (
          <LoadState what="members" error={error} onRetry={reload} />
        ) : (
          <>
            <p className="muted">
              {members.length === 1 ? "1 member" : `${members.length} members`}
            </p>
            <ul className="panel divided" aria-label="Members">
              {members.map((member) => (
                <MemberRow
                  key={member.id}
                  member={member}
                  isYou={member.id === user?.id}
                  canRemove={isAdmin && member.id !== user?.id}
                  onRemove={() => setRemoving(member)}
                />
              ))}
            </ul>
          </>
        )}
      </div>
      {removing && (
        <RemoveMemberDialog
          member={removing}
          onRemoved={() => forget(removing.id)}
          onClose={() => setRemoving(null)}
        />
      )}
    </Page>
  );
}
