"""Puts the kit's log of steps into words, as evidence."""

import json
from collections.abc import Iterator, Sequence
from contextlib import suppress
from difflib import SequenceMatcher
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

from judgefarm.judging.evidence import body_of, is_call, outcome_of
from judgefarm.model.steps import (
    NO_PAGE,
    NOT_MET,
    STEPS_FILE,
    LoggedStep,
    Steps,
    read_steps,
    request_name,
)
from judgefarm.model.verdict import Verdict
from judgefarm_kit.files import File
from judgefarm_kit.stage import Stage
from judgefarm_kit.steps import Step, Tables
from judgefarm_kit.traffic import SOME, Exchange, Route

LONGEST_TEXT = 2000
# A page may flood its server.
MOST_REQUESTS_PER_STEP = 20
ROWS_COMPARED = 500


def logged_steps(stage: Stage, start: int) -> dict[Step, LoggedStep]:
    """Returns the steps so far, each with the requests that began during it."""
    steps, exchanges = stage.log.steps, list(stage.traffic.log)
    ends = [*(step.first_request for step in steps[1:]), len(exchanges)]
    logged, checkpoint = {}, ""
    for step, end in zip(steps, ends[: len(steps)], strict=True):
        if step.kind == "checkpoint":
            checkpoint = step.text
            continue
        details = [*changes_between(*step.tables)] if step.tables else []
        details += _requests(exchanges[step.first_request : end])
        details += [NOT_MET + _shortened(step.problem)] if step.problem is not None else []
        person = stage.windows.index(step.window) + 1 if step.window in stage.windows else 1
        text = f"person {person}: {step.text}" if person > 1 else step.text
        for route in (each for each in step.subjects if isinstance(each, Route)):
            text = text.replace(SOME, _chosen(route), 1)
        seconds = (step.time - start) / 1000
        logged[step] = LoggedStep(checkpoint, seconds, _shortened(text), tuple(details))
    return logged


def save_steps(folder: Path, steps: Steps) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    (folder / STEPS_FILE).write_text(steps.text(), "utf-8")


def save_uploads(folder: Path, steps: Sequence[Step]) -> None:
    """Keeps the files that the judge has picked, so that a person can pick them too."""
    files = {
        (number, each.name): each.content if isinstance(each, File) else each.read_bytes()
        for number, step in enumerate(steps, 1)
        for each in step.subjects
        if step.kind == "action"
        and (isinstance(each, File) or (isinstance(each, Path) and each.is_file()))
    }
    if files:
        with ZipFile(folder / "uploads.zip", "w", ZIP_DEFLATED) as archive:
            for (number, name), content in files.items():
                archive.writestr(f"step-{number}/{name}", content)


def end_steps(folder: Path, verdict: Verdict) -> None:
    """Makes the last of a verdict's steps say why it did not pass, unless it already does.

    A build fails before any step, and a regression check may fail only by comparison.
    """
    if verdict.status == "pass":
        return
    steps = Steps(NO_PAGE, ())
    with suppress(OSError), (folder / STEPS_FILE).open(encoding="utf-8") as file:
        steps = read_steps(file)
    last = steps.steps[-1] if steps.steps else LoggedStep("judging", 0, "")
    failure = next((each for each in verdict.checkpoints if each.status == "fail"), None)
    if failure and last.checkpoint == failure.name and not last.is_met:
        return
    if failure:
        details = (f"{NOT_MET}{failure.observed}",)
        last = LoggedStep(failure.name, last.seconds, f"expect {failure.expected}", details)
    else:
        last = last._replace(text="end in an error", details=(f"{NOT_MET}{verdict.reason}",))
    # The verdict is not to be lost with a full disk.
    with suppress(OSError):
        save_steps(folder, steps._replace(steps=(*steps.steps, last)))


def _chosen(route: Route) -> str:
    """Returns which requests a route's condition took, by address and if need be by body."""
    passed_over = {(url, body) for url, body, is_chosen in route.answers if not is_chosen}
    chosen = {(url, body) for url, body, is_chosen in route.answers if is_chosen}
    if chosen & passed_over or len(chosen) > MOST_REQUESTS_PER_STEP:
        return SOME
    shared = {url for url, _ in passed_over}
    names = {request_name(url, body if url in shared else None) for url, body in chosen}
    return f"(only {_json(sorted(names))})"


def _requests(exchanges: Sequence[Exchange]) -> Iterator[str]:
    calls = list(filter(is_call, exchanges))
    for each in calls[:MOST_REQUESTS_PER_STEP]:
        request, held = each.request, ", held" if each.was_held else ""
        address = request_name(request.url)
        yield _shortened(
            f"{request.method} {address} -> {outcome_of(each)}{held}  {body_of(each)}"
        ).rstrip()
    if len(calls) > MOST_REQUESTS_PER_STEP:
        yield f"and {len(calls) - MOST_REQUESTS_PER_STEP} more requests"


def changes_between(before: Tables, after: Tables) -> Iterator[str]:
    """Yields the edits that turn one set of tables into another, as `serve` reads them."""
    for table, new in after.items():
        if (old := before.get(table, [])) == new:
            continue
        old_rows, new_rows = ([_json(row) for row in rows] for rows in (old, new))
        # Matching takes quadratic time.
        is_small = max(len(old), len(new)) <= ROWS_COMPARED
        whole = [("replace", 0, len(old), 0, len(new))]
        edits = (
            SequenceMatcher(None, old_rows, new_rows, autojunk=False).get_opcodes()
            if is_small
            else whole
        )
        for kind, old_start, old_end, start, end in edits:
            if kind == "equal":
                continue
            at = start
            for was, row in zip(old[old_start:old_end], new[start:end], strict=False):
                at += 1
                if was.keys() - row.keys():
                    yield f"remove row {at} of {table}"
                    yield f"insert row {at} of {table}: {_json(row)}"
                elif changed := {k: v for k, v in row.items() if k not in was or was[k] != v}:
                    yield f"change row {at} of {table}: {_json(changed)}"
            if (gone := (old_end - old_start) - (end - start)) > 0:
                rows = f"rows {at + 1} to {at + gone}" if gone > 1 else f"row {at + 1}"
                yield f"remove {rows} of {table}"
            for number, row in enumerate(new[at:end], at + 1):
                yield f"insert row {number} of {table}: {_json(row)}"


def _json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, default=repr, skipkeys=True)


def _shortened(text: str) -> str:
    return text if len(text) <= LONGEST_TEXT else f"{text[:LONGEST_TEXT]}…"
