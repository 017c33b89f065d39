import { Link } from "react-router";
import type { ActivityEntry } from "../api/types";
import { Avatar } from "../components/Avatar";
import { formatDateTime } from "../lib/format";
import "./ActivityRow.css";

export function ActivityRow({ entry }: { entry: ActivityEntry }) {
  const actor = entry.actorName ?? "Someone";
  const verb = entry.action === "commented" ? "commented on" : entry.action;
  const title = entry.taskTitle ?? "a task";
  const linked = entry.taskId !== null && entry.action !== "deleted";

  return (
    <li className="activity-row">
      <Avatar name={actor} />
      <div className="activity-text">
        <p>
          <strong>{actor}</strong> {verb}{" "}
          {linked ? <Link to={`/tasks/${entry.taskId}`}>{title}</Link> : title}
        </p>
        <time className="muted small" dateTime={entry.createdAt}>
          {formatDateTime(entry.createdAt)}
        </time>
      </div>
    </li>
  );
}
