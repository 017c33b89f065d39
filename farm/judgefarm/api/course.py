"""The operations on the timed course. Importing this module loads FastAPI."""

import socket
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from ipaddress import ip_address
from pathlib import Path

from judgefarm.model.errors import InputError
from judgefarm.sandbox.listening import listen, run
from judgefarm.store.store import Store
from judgefarm.toolchain.toolchain import find_toolchain
from judgefarm.trials.course.entering import SITE, SOLUTION, CourseRunResult, run_driver_on_course
from judgefarm.trials.course.events import PROMPT
from judgefarm.trials.course.routes import course_app
from judgefarm.trials.course.runs import Course
from judgefarm.trials.drivers import DriverContext, find_driver


def serve_course(folder: Path, host: str, port: int, announce: Callable[[str, str], None]) -> None:
    """Serves the course until it is interrupted. `announce` gets its URL and an agent's prompt."""
    with closing(Store(folder)) as store, listen(host, port) as listener:
        bound, port, *_ = listener.getsockname()
        # No other machine can open 0.0.0.0.
        name = socket.gethostname() if ip_address(bound).is_unspecified else host
        url = f"http://{f'[{name}]' if ':' in name else name}:{port}/"
        announce(url, f"Open {url}. {PROMPT}")
        run(course_app(Course(store)), listener)


def run_course(
    folder: Path,
    names: Sequence[str],
    repeats: int,
    seed: int | None,
    seconds: float | None,
    *,
    headed: bool,
) -> Iterator[CourseRunResult]:
    """Has each driver run the course, in turns, and yields each run as it ends."""
    surroundings = DriverContext({SITE: SOLUTION.read_bytes()}, folder, [SOLUTION.parent])
    drivers = [find_driver(name, surroundings) for name in names]
    if lacking := [driver.name for driver in drivers if not driver.knows(SITE)]:
        raise InputError(f"{lacking[0]} has no [[calls.{SITE}]].")
    toolchain = find_toolchain(headed=headed)
    with closing(Store(folder)) as store:
        for repeat in range(repeats):
            own_seed = None if seed is None else seed + repeat
            for driver in drivers:
                yield run_driver_on_course(driver, store, toolchain, own_seed, seconds)
