"""Serves the page of one case, with its checkpoints, evidence, changes and history."""

from contextlib import suppress
from pathlib import Path

from fastapi import APIRouter, HTTPException, Response
from fastapi.responses import FileResponse

from judgefarm.candidates.patches import make_patch
from judgefarm.catalog.judges import docstrings
from judgefarm.model.errors import InputError, SetupError
from judgefarm.model.regression import PAGE_CHECKS, PREFIX
from judgefarm.model.specs import is_spec
from judgefarm.model.tree import Tree
from judgefarm.model.trial import ENDS
from judgefarm.model.verdict import CheckpointResult, Verdict
from judgefarm.store.cases import StoredCase, cases_at, history_of
from judgefarm.web.batches import batch_header
from judgefarm.web.diffs import diff_lines
from judgefarm.web.site import Position, WebContext, download, render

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
    def case_page(id: str, position: Position, attempt: str = "") -> Response:
        stored = find(id, position)
        case, verdict, why_retracted = stored.case, stored.verdict, None
        if attempt:
            if not (chosen := history_of(store, case, 1, attempt)):
                raise HTTPException(404, f"This candidate has no attempt {attempt!r}.")
            verdict, why_retracted = chosen[0].verdict, chosen[0].why_retracted
        docs = dict(BUILT_IN_DOCS)
        with suppress(InputError, SetupError):
            docs |= docstrings(store.content.tree(verdict.inputs.judge if verdict else case.judge))
            docs |= {PREFIX + name: text for name, text in docs.items() if is_spec(name)}
            if case.regression and case.regression.code:
                checks = docstrings(store.content.tree(case.regression.code))
                docs |= {PREFIX + name: text for name, text in checks.items()}
        try:
            sides = (Tree(), Tree()) if case.trial else store.content.sides(case.candidate)
            (files, is_cut), diff_error = diff_lines(*sides), None
        except SetupError as error:
            files, is_cut, diff_error = [], False, str(error)
        evidence = store.evidence.paths(verdict.attempt) if verdict else {}
        results = verdict.checkpoints if verdict else ()
        return render(
            "case.html",
            **batch_header(context, context.batch(id)),
            stored=stored,
            case=case,
            verdict=verdict,
            standing=store.standing(verdict.key if verdict else stored.key),
            why_retracted=why_retracted,
            docs=docs,
            unfolded=[each for each in results if not _is_folded(each)],
            folded=[each for each in results if _is_folded(each)],
            evidence=evidence,
            logs={n: _tail(p) for n, p in evidence.items() if p.suffix in (".log", ".txt")},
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

    @router.get("/evidence/{attempt}/{name}")
    def evidence_file(attempt: str, name: str) -> Response:
        if not (path := store.evidence.paths(attempt).get(name)):
            raise HTTPException(404, f"The attempt left no {name}, or `gc` has removed it.")
        if media_type := MEDIA_TYPES.get(path.suffix):
            return FileResponse(path, media_type=media_type)
        return FileResponse(path, media_type="application/octet-stream", filename=path.name)


def _is_folded(result: CheckpointResult) -> bool:
    """Returns whether to collapse a result, so that regression checks hide no checkpoint."""
    return result.name.startswith(PREFIX) and result.status != "fail"


def _tail(path: Path) -> str:
    with suppress(OSError), path.open("rb") as file:
        skipped = file.seek(max(0, path.stat().st_size - LONGEST_LOG))
        return ("…" if skipped else "") + file.read().decode(errors="replace")
    return ""
