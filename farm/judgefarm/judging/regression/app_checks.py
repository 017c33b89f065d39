"""Runs the regression checks that an app's author wrote."""

from contextlib import suppress
from pathlib import Path
from types import ModuleType

from judgefarm.judging.checkpoints import fixtures_of, run_checkpoint
from judgefarm.judging.job import failed
from judgefarm.judging.proxy import ORIGIN
from judgefarm.judging.regression.reach import Reach
from judgefarm.judging.regression.survey import DESKTOP
from judgefarm.judging.session import AppSession
from judgefarm.model.verdict import CheckpointResult

TRACE_SCRIPT = Path(__file__).with_name("trace.js").read_text("utf-8")


class AppChecks:
    def __init__(self, module: ModuleType, session: AppSession) -> None:
        self._module = module
        self._session = session
        self._has_started = False

    def run(self, name: str) -> CheckpointResult:
        """Runs a check. To save time, it first goes on from the last one's end, not drawing.

        If it fails that way, it is run again from the start and in full, and that result counts.
        """
        if not self._has_started:
            self._session.start_over()
            self._has_started = True
        self._session.stop_drawing()
        with suppress(Exception):
            if (result := self._run_here(name)).status == "pass":
                return result
        self._session.start_over()
        self._session.tab.resume_drawing()
        return self._run_here(name)

    def trace(self, name: str) -> Reach | None:
        """Returns what a check uses of an instrumented build, if it passes and all was traced."""
        session, stage = self._session, self._session.stage
        session.start_over()
        session.stop_drawing()
        if self._run_here(name).status != "pass":
            return None
        # Other tabs and origins keep their notes in a storage of their own.
        urls = [session.user.url(), *(each.request.url for each in stage.traffic.log)]
        has_one_tab = len(stage.windows) == 1 and len(stage.windows[0].all_tabs) == 1
        world = session.tab.main_frame.page_world
        if not world or not has_one_tab or not all(url.startswith(f"{ORIGIN}/") for url in urls):
            return None
        notes = world.evaluate("__judgefarmTakeNotes()")["value"]
        parts = {part: {x for each in notes for x in each[part]} for part in Reach.model_fields}
        return Reach.model_validate(parts)

    def _run_here(self, name: str) -> CheckpointResult:
        session = self._session
        session.set_viewport(DESKTOP)
        known = len(session.user.errors())
        providers = {**session.providers, "fixtures": lambda: fixtures_of(self._module)}
        result = run_checkpoint(self._module, name, providers)
        if result.status == "pass" and (errors := session.user.errors()[known:]):
            return failed(name, "no uncaught exception", errors[0])
        return result
