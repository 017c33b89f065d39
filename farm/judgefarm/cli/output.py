"""Prints results to standard output, and progress and notices to standard error."""

import json
import re
import textwrap
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeElapsedColumn
from rich.text import Text

from judgefarm.dispatch.batch import BatchObserver
from judgefarm.model.batch import CaseResult
from judgefarm.model.errors import ExitStatus, InputError
from judgefarm.model.regression import PREFIX
from judgefarm.model.steps import read_steps
from judgefarm.model.verdict import Verdict
from judgefarm.model.words import count, short_path
from judgefarm.reports.rendering.text import align_columns

# Markup is off, since tickets, pages and patches supply much of the text.
out = Console(markup=False, highlight=False, emoji=False, soft_wrap=True)
err = Console(markup=False, highlight=False, emoji=False, soft_wrap=True, stderr=True)

COLOURS = {"pass": "green", "fail": "red", "error": "yellow", "skipped": "dim"}
MARKS = {
    ExitStatus.OK: ("ok", "green"),
    ExitStatus.FAILED: ("WRONG", "bold red"),
    ExitStatus.ERROR: ("ERROR", "bold yellow"),
}
CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")
LABEL_WIDTH = 11
LAST_STEPS = 5
LONGEST_STEP = 140


def plain(text: str) -> str:
    """Replaces control characters, so that text from a page cannot control the terminal."""
    return CONTROL.sub("\N{REPLACEMENT CHARACTER}", text)


def print_json(document: object) -> None:
    print(json.dumps(document, indent=2, default=lambda record: record.model_dump(mode="json")))


def write_file(path: Path, content: bytes) -> None:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}.") from error


def print_table(header: Sequence[str], rows: Sequence[Sequence[object]]) -> None:
    """Prints an empty line and the table, or nothing if there are no rows."""
    if rows:
        out.print()
        first, *rest = table_lines([header, *rows])
        out.print(first, style="dim")
        out.print("\n".join(rest))


def table_lines(rows: Sequence[Sequence[object]]) -> list[str]:
    return align_columns([plain(str(cell)) for cell in row] for row in rows)


@contextmanager
def progress(cases: int, repeat: int) -> Iterator[BatchObserver]:
    """Shows a progress bar on a terminal, and elsewhere a line for each case."""
    done = attempts = 0
    columns = ("judging", BarColumn(), MofNCompleteColumn(), TimeElapsedColumn())
    on_terminal = err.is_interactive and err.file.isatty()
    with Progress(
        *columns, console=err, transient=True, redirect_stdout=False, disable=not on_terminal
    ) as bar:
        task = bar.add_task("", total=cases * repeat)

        def on_result(case: CaseResult) -> None:
            nonlocal done
            done += 1
            if not on_terminal and cases > 1:
                err.print(plain(f"[{done}/{cases}] {case.task} {case.candidate}: {case.summary}"))

        def on_attempt(steps: int) -> None:
            nonlocal attempts
            bar.advance(task, steps)
            rounds, attempts = attempts // cases, attempts + steps
            if not on_terminal and repeat > 1 and attempts // cases > rounds:
                err.print(f"[round {attempts // cases}/{repeat}]")

        yield BatchObserver(on_result=on_result, on_attempt=on_attempt)


def print_verdict(case: CaseResult) -> None:
    verdict = case.verdict
    for status, name in _checkpoint_lines(verdict):
        out.print(Text.assemble("  ", (f"{status:<8}", COLOURS[status]), name))
    time = "from the store" if verdict.cached else f"{verdict.duration_s:.1f} s"
    score = "" if verdict.score is None else f"score {verdict.score:.2f}, "
    style = f"bold {COLOURS['error' if case.unstable else verdict.status]}"
    out.print(Text.assemble(f"\n{case.task}: ", (case.summary, style), f" ({score}{time})"))
    _print_details(out, verdict, last_steps=LAST_STEPS)


def _checkpoint_lines(verdict: Verdict) -> list[tuple[str, str]]:
    """Returns each line's status and name. Regression checks are many, so most are counted."""
    own = [each for each in verdict.checkpoints if not each.name.startswith(PREFIX)]
    checks = verdict.checkpoints[len(own) :]
    reached = max((n for n, each in enumerate(checks, 1) if each.status != "skipped"), default=0)
    ran = checks if verdict.status == "pass" else checks[:reached]
    if verdict.status == "error":
        # The page checks are decided last, so an error leaves them open.
        ran = tuple(each for each in ran if each.status != "skipped")
    lines: list[tuple[str, str]] = [(each.status, each.name) for each in own]
    if passes := sum(each.status == "pass" for each in ran):
        lines.append(("pass", count(passes, "regression check")))
    for each in ran:
        if each.status != "pass":
            why = ", which the base or the reference fails too" if each.status == "skipped" else ""
            lines.append((each.status, each.name + why))
    if rest := len(checks) - len(ran):
        lines.append(("skipped", count(rest, "regression check")))
    return lines


def print_cases(cases: Sequence[CaseResult]) -> None:
    task_width = max((len(case.task) for case in cases), default=0)
    name_width = max((len(case.candidate) for case in cases), default=0)
    for case in cases:
        names = plain(f"{case.task:<{task_width}}  {case.candidate:<{name_width}}  ")
        if case.expected:
            mark, style = MARKS[case.exit_status]
            out.print(Text.assemble((f"{mark:<7}", style), names, case.summary))
        else:
            out.print(Text.assemble(names, (case.summary, COLOURS[case.verdict.status])))
        if trace := case.verdict.evidence.get("trace"):
            _print_field(out, "trace", short_path(trace))


def print_problems(cases: Sequence[CaseResult], console: Console) -> None:
    problems: dict[object, list[CaseResult]] = {}
    for position, case in enumerate(cases):
        # A broken set-up is reported once, however many cases it stops.
        shared = case.verdict.fault in ("setup", "task")
        problems.setdefault(case.verdict.reason if shared else position, []).append(case)
    for case, *others in problems.values():
        more = f" and {count(len(others), 'other case')}" if others else ""
        console.print(plain(f"\n{case.task} {case.candidate}{more}: {case.summary}"), style="bold")
        _print_details(console, case.verdict)


def _print_details(console: Console, verdict: Verdict, last_steps: int = 0) -> None:
    if last_steps and (file := verdict.evidence.get("steps")):
        with file.open(encoding="utf-8", errors="replace") as lines:
            found = read_steps(lines)
        if len(found.steps) > 1:
            # What was not met follows in full.
            brief = (
                s._replace(details=s.details[: None if s.is_met else -1][:3]) for s in found.steps
            )
            shown = found._replace(steps=tuple(brief)).text(last_steps).splitlines()
            cut = (
                line if len(line) <= LONGEST_STEP else f"{line[:LONGEST_STEP]}…" for line in shown
            )
            _print_field(console, "last steps", textwrap.dedent("\n".join(cut)))
    for checkpoint in verdict.checkpoints:
        if checkpoint.status == "fail":
            _print_field(console, "expected", checkpoint.expected or "")
            _print_field(console, "observed", checkpoint.observed or "")
    if verdict.broke and verdict.broke != verdict.first_failed:
        _print_field(console, "score", f"0, since it also breaks {verdict.broke}")
    elif verdict.broke and not verdict.broke.startswith(PREFIX):
        _print_field(console, "score", "0, since this worked before the change")
    if verdict.status == "error":
        _print_field(console, "cause", verdict.reason or "")
    if verdict.unstable:
        _print_field(console, "unstable", f"attempts at the key {verdict.key[:12]} disagree")
    if verdict.ignored:
        _print_field(console, "ignored", "\n".join(verdict.ignored))
    for name, path in verdict.evidence.items():
        _print_field(console, name, short_path(path))


def _print_field(console: Console, label: str, text: str) -> None:
    body = plain(text).replace("\n", "\n" + " " * (LABEL_WIDTH + 2))
    console.print(Text.assemble((f"  {label:<{LABEL_WIDTH}}", "dim"), body))
