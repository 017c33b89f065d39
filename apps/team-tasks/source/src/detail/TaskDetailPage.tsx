import { useCallback, useState } from "react";
import { Link, useNavigate, useParams } from "react-router";
import { getTask } from "../api/tasks";
import { useSession } from "../auth/SessionProvider";
import { Icon } from "../components/Icon";
import { LoadState } from "../components/LoadState";
import { useResource } from "../hooks/useResource";
import { NotFoundPage } from "../layout/NotFoundPage";
import { Page } from "../layout/Page";
import { DeleteTaskDialog } from "../tasks/DeleteTaskDialog";
import { useTaskChanges } from "../tasks/useTaskChanges";
import { DescriptionEditor } from "./DescriptionEditor";
import { TaskProperties } from "./TaskProperties";
import "./TaskDetailPage.css";

export function TaskDetailPage() {
  const id = Number(useParams().id);
  return Number.isInteger(id) ? <TaskDetail key={id} id={id} /> : <NotFoundPage />;
}

function TaskDetail({ id }: { id: number }) {
  const { canEdit } = useSession();
  const navigate = useNavigate();
  const load = useCallback(() => getTask(id), [id]);
  const { data, setData, error, reload } = useResource(load);
  const { change, withPending } = useTaskChanges(setData);
  const [deleting, setDeleting] = useState(false);

  const task = data && withPending(data);
  const deleteButton = (
    <button className="button" onClick={() => setDeleting(true)}>
      <Icon name="trash" />
      Delete task
    </button>
  );

  return (
    <Page title="Task details" actions={task && canEdit && deleteButton}>
      <div className="page-content">
        <Link className="back-link" to="/">
          <Icon name="back" />
          All tasks
        </Link>
        {!task ? (
          <LoadState what="the task" error={error} onRetry={reload} />
        ) : (
          <div className="task-detail">
            <div className="panel padded stack">
              <h2 className="task-detail-title">{task.title}</h2>
              <DescriptionEditor task={task} readOnly={!canEdit} onSaved={setData} />
            </div>
            <TaskProperties
              task={task}
              canEdit={canEdit}
              onChange={(changes) => change(task, changes)}
            />
          </div>
        )}
      </div>
      {task && deleting && (
        <DeleteTaskDialog
          task={task}
          onDeleted={() => navigate("/", { replace: true })}
          onClose={() => setDeleting(false)}
        />
      )}
    </Page>
  );
}
