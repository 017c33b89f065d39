"""Converts a run to and from a row of DevBrowse Bench, the form that is stored and exported."""

from typing import Any

from judgefarm.model.run_record import RunRecord

RunRow = dict[str, Any]
RENAMED = {"id": "run", "reason": "verdict"}
# The measures stand between these two groups of columns.
FIRST_COLUMNS = (
    *("task", "part", "group", "actions", "rounds", "arm", "rep", "pair_order", "status", "pass"),
    *("first_failed", "verdict", "ending", "judged", "relaunches", "rejudged", "synthetic"),
    *("started_at", "wall_span_s"),
)
LAST_COLUMNS = (
    *("spend", "files_changed", "off_model", "tool_died", "crashed", "codex_version"),
    *("chatgpt_version", "mirasim_cu_version", "stability", "setup", "arm_identity", "image"),
    *("judgefarm_version", "limits", "run", "candidate", "cpu_busy"),
)


def to_row(run: RunRecord) -> RunRow:
    fields = {RENAMED.get(name, name): each for name, each in run.model_dump(mode="json").items()}
    fields |= fields["measures"] | {
        "pass": run.status == "pass",
        "tool_died": run.ending == "tool died",
        "crashed": run.ending == "crashed",
    }
    row = {name: fields.get(name) for name in (*FIRST_COLUMNS, *fields["measures"], *LAST_COLUMNS)}
    return row | {"unpaired": True} if row["pair_order"] == row["arm"] else row


def from_row(row: RunRow) -> RunRecord:
    fields = row | {name: row[column] for name, column in RENAMED.items()} | {"measures": row}
    return RunRecord.model_validate(fields, extra="ignore")
