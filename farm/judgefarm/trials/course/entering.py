"""Has a driver run the course, on a server of its own."""

import tempfile
from contextlib import suppress
from pathlib import Path
from typing import Any
from uuid import uuid4

from judgefarm.farm.compose import LOOPBACK
from judgefarm.judging.trials.driver import drive
from judgefarm.model.course import CourseEntry
from judgefarm.model.errors import ExitStatus, SetupError
from judgefarm.model.json_rows import json_object
from judgefarm.model.record import Record
from judgefarm.sandbox.listening import listen, running
from judgefarm.sandbox.processes import Killed
from judgefarm.store.store import Store
from judgefarm.toolchain.toolchain import Toolchain
from judgefarm.trials.course.events import PROMPT
from judgefarm.trials.course.routes import course_app
from judgefarm.trials.course.runs import Course, CourseError, Entrant
from judgefarm.trials.driver import Driver

SITE = "course"
DEFAULT_SECONDS = 600
SOLUTION = Path(__file__).with_name("solution.py")


class CourseRunResult(Record):
    """The result of one driver's run of the course."""

    driver: str
    synthetic: bool
    entry: CourseEntry | None
    """None if the driver never pressed Start."""
    mishap: str | None
    """What went wrong, if the driver did not exit with 0."""
    error: bool
    """Whether the cause was the machine or the model's API, and not the driver."""
    reported: dict[str, Any]
    evidence: dict[str, Path]

    @property
    def exit_status(self) -> ExitStatus:
        if self.error:
            return ExitStatus.ERROR
        entry = self.entry
        is_perfect = entry and entry.seconds is not None and entry.events == len(entry.splits)
        return ExitStatus.OK if is_perfect and self.mishap is None else ExitStatus.FAILED


def run_driver_on_course(
    driver: Driver, store: Store, toolchain: Toolchain, seed: int | None, seconds: float | None
) -> CourseRunResult:
    if toolchain.problem:
        raise SetupError(toolchain.problem)
    entrant = Entrant(driver.name, driver.is_synthetic, seed, driver.setup_on(SITE))
    course = Course(store, entrant)
    with (
        tempfile.TemporaryDirectory() as folder,
        listen(LOOPBACK, 0) as listener,
        running(course_app(course), listener),
    ):
        driver.folder_for(SITE, portable=False).write(Path(folder))
        url = f"http://{LOOPBACK}:{listener.getsockname()[1]}/"
        seconds = seconds or driver.seconds or DEFAULT_SECONDS
        try:
            with drive(Path(folder), toolchain, SITE, PROMPT, url, seconds) as result:
                shot = result.browser and result.browser.screenshot()
        except Killed as error:
            raise SetupError(f"The run could not begin: {error}") from error
    reported, run = json_object(result.logs.get("result.json", b"")), None
    for run in course.runs.values():
        with suppress(CourseError):
            run.report_cost(reported.get("cost"))
    id, files = run.entry.id if run else uuid4().hex, result.logs | {"screenshot.png": shot or b""}
    with store.translating_errors():
        store.evidence.add(id, {name: content for name, content in files.items() if content})
    return CourseRunResult(
        driver=driver.name,
        synthetic=driver.is_synthetic,
        entry=run.entry if run else None,
        mishap=result.exclusion_reason or result.failure,
        error=result.exclusion_reason is not None,
        reported=reported,
        evidence=store.evidence.paths(id),
    )
