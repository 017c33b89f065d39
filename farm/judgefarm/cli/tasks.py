"""The command that lists and shows tasks."""

from textwrap import indent
from typing import Annotated

from typer import Option

from judgefarm.catalog.catalog import Catalog
from judgefarm.catalog.tasks import TaskFolder
from judgefarm.cli import options as o
from judgefarm.cli.output import out, plain, print_json, table_lines
from judgefarm.reports.rendering.task_list import task_list


def tasks(
    ids: o.TaskIds = None,
    suite: o.Suite = None,
    as_json: o.AsJson = False,
    markdown: Annotated[bool, Option("--markdown", help="Print a page on the tasks.")] = False,
    catalogs: o.Catalogs = None,
) -> None:
    """List tasks, or show their prompts, checkpoints and variants."""
    folders = Catalog(catalogs or ()).select(ids or (), suite)
    if as_json:
        print_json([folder.summary for folder in folders])
    elif markdown:
        print(task_list(folders))
    elif ids:
        for folder in folders:
            _print_task(folder)
    else:
        rows = [(f.id, f.file.kind, f.file.part, f.file.group, f.file.title) for f in folders]
        out.print("\n".join(table_lines([("TASK", "KIND", "PART", "GROUP", "TITLE"), *rows])))


def _print_task(folder: TaskFolder) -> None:
    task = folder.summary
    out.print(plain(f"{task.id}: {task.title}"), style="bold")
    out.print(plain(f"{task.kind} on {task.app}; part {task.part}, group {task.group}"))
    if upstream := task.upstream:
        out.print(plain(f"{upstream.project} {upstream.before} ({upstream.licence})"))
        out.print(plain(f"Fixed in {upstream.after} by {upstream.pull_request}"))
    for number, prompt in enumerate(task.prompts, 1):
        out.print(
            f"\nPrompt, round {number}" if len(task.prompts) > 1 else "\nPrompt", style="bold"
        )
        out.print(indent(plain(prompt), "  "))
    variants = [(v.name, f"fail at {v.at}" if v.at else "pass", v.why) for v in task.variants]
    for title, rows in (
        ("Checkpoints", list(folder.judge.checkpoints.items())),
        ("Regression checks", list(folder.regression_checks.items())),
        ("Probes", list(folder.judge.probes.items())),
        ("Variants", variants),
    ):
        if rows:
            out.print(f"\n{title}", style="bold")
            out.print(indent("\n".join(table_lines(rows)), "  "))
    out.print()
