"""fastloop on the course, with a scripted chooser: a page read, and a run without model time."""

import json
import tempfile
import time
from contextlib import closing, redirect_stdout
from io import StringIO
from pathlib import Path
from statistics import median, quantiles
from unittest.mock import patch

from scripted_chooser import ScriptedChooser

from judgefarm.fastloop import drive
from judgefarm.judging.trials.browser import DriverBrowser
from judgefarm.sandbox.listening import listen, running
from judgefarm.store.store import Store
from judgefarm.toolchain.toolchain import find_toolchain
from judgefarm.trials.course.entering import run_driver_on_course
from judgefarm.trials.course.events import PROMPT
from judgefarm.trials.course.routes import course_app
from judgefarm.trials.course.runs import Course, Entrant
from judgefarm.trials.drivers import DriverContext, find_driver
from judgefarm.trials.fastloop.browser import PageReader
from judgefarm_kit.browser.connection import Fields

SEEDS = range(1, 21)
SEEDS_OF_READS = range(1, 6)
DRIVER = 'format = 1\ncall = "judgefarm.fastloop:drive"\nsynthetic = true\n[settings.chooser]\n'


def runs(store: Store, chooser: Fields) -> None:
    """As `trial course` makes them, by the server's clock."""
    file = store.folder / "fastloop.toml"
    file.write_text(DRIVER + "".join(f"{n} = {json.dumps(v)}\n" for n, v in chooser.items()))
    driver = find_driver(str(file), DriverContext({}, store.folder, ()))
    toolchain, whole, bare, passed = find_toolchain(quiet=True), [], [], 0
    for seed in SEEDS:
        run = run_driver_on_course(driver, store, toolchain, seed, None)
        assert run.entry and run.entry.seconds, run.mishap
        passed += not run.exit_status
        whole.append(run.entry.seconds)
        bare.append(run.entry.seconds - run.reported["chooser"]["seconds"])
    print(
        f"{passed} of {len(SEEDS)} runs got 5 of 5. Start to Finish: {median(whole):.2f} s at the "
        f"median; without the chooser's time {median(bare):.2f} s, at most {max(bare):.2f} s."
    )


def reads(store: Store, chooser: Fields) -> None:
    """Every read of whole runs, as fastloop waits for it."""
    times: list[float] = []
    read = PageReader.read

    def timed(browser: PageReader) -> Fields:
        began, page = time.perf_counter(), read(browser)
        times.append((time.perf_counter() - began) * 1000)
        return page

    for seed in SEEDS_OF_READS:
        with (
            tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder,
            listen("127.0.0.1", 0) as listener,
            running(course_app(Course(store, Entrant("fastloop", True, seed))), listener),
            closing(DriverBrowser(find_toolchain(quiet=True), Path(folder))) as browser,
            patch.object(PageReader, "read", timed),
            redirect_stdout(StringIO()),
        ):
            browser.open(f"http://127.0.0.1:{listener.getsockname()[1]}/")
            drive(PROMPT, browser.address, {"chooser": chooser})
    ninth = quantiles(times, n=10)[-1]
    print(f"{len(times)} page reads: {median(times):.1f} ms at the median, 90% in {ninth:.1f} ms.")


def main() -> None:
    with (
        tempfile.TemporaryDirectory() as folder,
        closing(Store(Path(folder))) as store,
        ScriptedChooser().listening() as url,
    ):
        chooser = {"model": "scripted", "base_url": url}
        reads(store, chooser)
        runs(store, chooser)


if __name__ == "__main__":
    main()
