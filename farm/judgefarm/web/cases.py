"""Serves the page of one case, with its checkpoints, steps, evidence, changes and history."""

from contextlib import suppress
from pathlib import Path
from typing import Annotated

from fastapi import APIRouter, Header, HTTPException, Response
from fastapi.responses import FileResponse, RedirectResponse

from judgefarm.candidates.patches import make_patch
from judgefarm.catalog.judges import docstrings
from judgefarm.model.case import SUBMITTED, Case
from judgefarm.model.errors import InputError, SetupError
from judgefarm.model.regression import PAGE_CHECKS, PREFIX
from judgefarm.model.replay import why_no_replay
from judgefarm.model.specs import is_spec
from judgefarm.model.tree import Tree
from judgefarm.model.trial import ENDS
from judgefarm.model.verdict import CheckpointResult, Verdict
from judgefarm.store.cases import StoredCase, cases_at, history_of
from judgefarm.store.counted import counted_verdict
from judgefarm.store.experiments import run_of_case
from judgefarm.store.store import Store
from judgefarm.web.batches import batch_header
from judgefarm.web.diffs import diff_lines
from judgefarm.web.site import Position, WebContext, download, render, url
from judgefarm.web.steps import replay_member, shown_steps

MOST_ATTEMPTS = 50
LONGEST_LOG = 20_000
BUILT_IN_DOCS = {
    "applies": "The candidate applies to its base.",
    "builds": "The app's production build is made, with no type check.",
    ENDS: "The driver ends by itself, in time and without a crash.",
    **{PREFIX + name: text for name, text in PAGE_CHECKS.items()},
}
# Whatever else a worker delivers is only ever downloaded.
MEDIA_TYPES = {".png": "image/png", ".log": "text/plain", ".txt": "text/plain"}


def add_case_pages(router: APIRouter, context: WebContext) -> None:
    store = context.store

    def find(id: str, position: int) -> StoredCase[Verdict | None]:
        if not (found := cases_at(store, id, [position])):
            raise HTTPException(404, f"The batch {id!r} has no case {position}.")
        return found[0]

    @router.get("/batches/{id}/cases/{position}")
    def case_page(id: str, position: Position, attempt: str = "", step: int = 0) -> Response:
        header = batch_header(context, context.batch(id))
        stored = find(id, position)
        case, verdict, why_retracted, made_in = stored.case, stored.verdict, None, id
        if shown := attempt or (verdict and verdict.attempt):
            if not (chosen := history_of(store, case, 1, shown)) and attempt:
                raise HTTPException(404, f"This candidate has no attempt {attempt!r}.")
            for found in chosen:
                made_in, _, verdict, why_retracted = found
        try:
            sides = (Tree(), Tree()) if case.trial else store.content.sides(case.candidate)
            (files, is_cut), diff_error = diff_lines(*sides), None
        except SetupError as error:
            files, is_cut, diff_error = [], False, str(error)
        replays = context.replays
        # Read before the files, or a replay that is finished in between would be missed.
        is_replaying = bool(replays and verdict and verdict.attempt in replays.waiting)
        evidence = store.evidence.paths(verdict.attempt) if verdict else {}
        results = verdict.checkpoints if verdict else ()
        return render(
            "case.html",
            **header,
            stored=stored,
            case=case,
            verdict=verdict,
            standing=store.standing(verdict.key if verdict else stored.key),
            why_retracted=why_retracted,
            made_in=made_in,
            run=run_of_case(store, id, position) if "run" in case.labels else None,
            counted=None if case.trial else counted_verdict(store, id, position, case),
            docs=_descriptions(store, case, verdict),
            attempt=attempt,
            step=step,
            steps=shown_steps(evidence),
            why_no_replay=verdict and why_no_replay(verdict),
            replays=replays,
            is_replaying=is_replaying,
            submitted=_submitted(store, case),
            longest_log=LONGEST_LOG,
            unfolded=[each for each in results if not _is_folded(each)],
            folded=[each for each in results if _is_folded(each)],
            evidence=evidence,
            logs={
                n: _tail(p)
                for n, p in evidence.items()
                if p.suffix in (".log", ".txt") and n != "steps"
            },
            files=files,
            is_cut=is_cut,
            diff_error=diff_error,
            history=history_of(store, case, MOST_ATTEMPTS),
            most_attempts=MOST_ATTEMPTS,
        )

    @router.get("/batches/{id}/cases/{position}/candidate.patch")
    def patch(id: str, position: Position) -> Response:
        case = find(id, position).case
        return download(make_patch(*store.content.sides(case.candidate)), f"{case.task}.patch")

    @router.get("/batches/{id}/cases/{position}/submitted.txt")
    def submitted(id: str, position: Position) -> Response:
        case = find(id, position).case
        if (content := _submitted(store, case)) is None:
            raise HTTPException(404, "The store does not have what was handed in for this case.")
        return download(content, f"{case.task}-{SUBMITTED}")

    @router.post("/batches/{id}/cases/{position}/replay")
    def make_replay(
        id: str, position: Position, attempt: str, sec_fetch_site: Annotated[str, Header()] = ""
    ) -> Response:
        # Any other site's form could otherwise keep this machine busy.
        if sec_fetch_site != "same-origin" or not context.replays:
            raise HTTPException(403, "Make the replay with `judgefarm replay`.")
        stored = find(id, position)
        context.replays.add(attempt)
        other = None if stored.verdict and stored.verdict.attempt == attempt else attempt
        return RedirectResponse(
            f"{url('batches', id, 'cases', position, attempt=other)}#steps", 303
        )

    @router.get("/evidence/{attempt}/replay/{name}.png")
    def picture(attempt: str, name: str) -> Response:
        file = store.evidence.paths(attempt).get("replay")
        if not (content := file and replay_member(file, f"{name}.png")):
            raise HTTPException(404, "The attempt has no such picture, or `gc` has removed it.")
        return Response(content, media_type="image/png")

    @router.get("/evidence/{attempt}/{name}")
    def evidence_file(attempt: str, name: str) -> Response:
        if not (path := store.evidence.paths(attempt).get(name)):
            raise HTTPException(404, f"The attempt left no {name}, or `gc` has removed it.")
        if media_type := MEDIA_TYPES.get(path.suffix):
            return FileResponse(path, media_type=media_type)
        return FileResponse(path, media_type="application/octet-stream", filename=path.name)


def _descriptions(store: Store, case: Case, verdict: Verdict | None) -> dict[str, str]:
    """Returns what each checkpoint and regression check is about, as far as the store tells."""
    docs = dict(BUILT_IN_DOCS)
    with suppress(InputError, SetupError):
        docs |= docstrings(store.content.tree(verdict.inputs.judge if verdict else case.judge))
        docs |= {PREFIX + name: text for name, text in docs.items() if is_spec(name)}
        if case.regression and case.regression.code:
            checks = docstrings(store.content.tree(case.regression.code))
            docs |= {PREFIX + name: text for name, text in checks.items()}
    return docs


def _submitted(store: Store, case: Case) -> bytes | None:
    with suppress(SetupError):
        return store.content.tree(case.submitted).files.get(SUBMITTED) if case.submitted else None
    return None


def _is_folded(result: CheckpointResult) -> bool:
    """Returns whether to collapse a result, so that regression checks hide no checkpoint."""
    return result.name.startswith(PREFIX) and result.status != "fail"


def _tail(path: Path) -> str:
    with suppress(OSError), path.open("rb") as file:
        skipped = file.seek(max(0, path.stat().st_size - LONGEST_LOG))
        return ("…" if skipped else "") + file.read().decode(errors="replace")
    return ""
