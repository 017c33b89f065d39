import type { Member } from "../api/types";
import { Avatar } from "../components/Avatar";
import { displayName, ROLE_NAMES } from "../lib/names";
import "./MemberRow.css";

interface Props {
  member: Member;
  isYou: boolean;
  canRemove: boolean;
  onRemove: () => void;
}

export function MemberRow({ member, isYou, canRemove, onRemove }: Props) {
  const name = displayName(member);

  return (
    <li className="member-row">
      <Avatar name={name} />
      <div className="member-text">
        <p>
          <strong>{name}</strong> {isYou && <span className="muted">(you)</span>}
        </p>
        <p className="muted small">{member.email}</p>
      </div>
      <span className="badge">{ROLE_NAMES[member.role]}</span>
      {canRemove && (
        <button className="button" aria-label={`Remove ${name}`} onClick={onRemove}>
          Remove
        </button>
      )}
    </li>
  );
}
