"""`trial course`."""

import socket
from contextlib import closing, suppress
from ipaddress import ip_address
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Exit, Option

from judgefarm.cli import options as o
from judgefarm.cli.output import err, out, plain, print_json, print_table
from judgefarm.farm.compose import LOOPBACK
from judgefarm.model.errors import InputError
from judgefarm.model.words import short_path
from judgefarm.store.store import Store

if TYPE_CHECKING:
    from judgefarm.trials.course.entering import Entered

USUAL_PORT = 8770


def course(
    drivers: Annotated[
        list[str] | None, Argument(metavar="[DRIVER]...", help=o.DRIVER_HELP)
    ] = None,
    host: Annotated[
        str | None, Option("--listen", metavar="ADDRESS", help="By default this machine only.")
    ] = None,
    port: Annotated[
        int | None, Option("--port", metavar="N", min=0, max=65535, help="By default 8770.")
    ] = None,
    repeats: Annotated[
        int | None, Option("--repeat", metavar="N", min=1, help="Runs for each driver.")
    ] = None,
    seed: Annotated[
        int | None,
        Option("--seed", metavar="N", min=0, max=2**53, help="The first; by default at random."),
    ] = None,
    seconds: o.TimeLimit = None,
    headed: o.Watched = False,
    as_json: o.AsJson = False,
    store: o.StoreFolder = o.DEFAULT_STORE,
) -> None:
    """Serve the timed course and its hall of fame, or have drivers run it."""
    if not drivers:
        if repeats or seed is not None or seconds or headed or as_json:
            raise InputError("--repeat, --seed, --seconds, --headed and --json need a DRIVER.")
        _serve(store, host or LOOPBACK, USUAL_PORT if port is None else port)
        return
    if host or port is not None:
        raise InputError("A driver gets a server of its own; --listen and --port are for serving.")
    from judgefarm.api.trials import run_course

    runs = []
    for run in run_course(store, drivers, repeats or 1, seed, seconds, headed=headed):
        runs.append(run)
        if not as_json:
            _print_run(run)
    status = max(run.exit_status for run in runs)
    if as_json:
        print_json({"ok": not status, "runs": runs})
    raise Exit(status)


def _serve(store: Path, host: str, port: int) -> None:
    from judgefarm.sandbox.listening import listen, run
    from judgefarm.trials.course.events import PROMPT
    from judgefarm.trials.course.routes import course_app
    from judgefarm.trials.course.runs import Course

    with closing(Store(store)) as opened, listen(host, port) as listener:
        bound, port, *_ = listener.getsockname()
        # No other machine can open 0.0.0.0.
        name = socket.gethostname() if ip_address(bound).is_unspecified else host
        print(address := f"http://{f'[{name}]' if ':' in name else name}:{port}/", flush=True)
        err.print(f"The prompt for an agent:\n\nOpen {address}. {PROMPT}\n\nCtrl-C ends it.")
        with suppress(KeyboardInterrupt):
            run(course_app(Course(opened)), listener)


def _print_run(run: "Entered") -> None:
    said, entry = "it never pressed Start", run.entry
    if entry:
        time = "and no Finish" if entry.seconds is None else f"in {entry.seconds:.2f} s"
        said = f"{entry.events} of 5 events {time} (seed {entry.seed})"
    out.print(plain(f"{run.driver}{' (synthetic)' * run.synthetic}: {said}"), style="bold")
    if run.mishap:
        out.print(plain(run.mishap[0].upper() + run.mishap[1:]), style="red")
    splits = entry.splits if entry else ()
    rows = [(s.event, "pass" if s.passed else "fail", f"{s.seconds:.2f}") for s in splits]
    print_table(("EVENT", "RESULT", "SECONDS"), rows)
    parts = [
        (name, part["seconds"], _dollars(part.get("cost")))
        for name, part in run.reported.items()
        if isinstance(part, dict) and "seconds" in part
    ]
    print_table(("AS IT REPORTS", "SECONDS", "COST"), parts)
    logs = short_path(next(iter(run.evidence.values())).parent) if run.evidence else "none"
    out.print(f"\nLogs: {logs}\n", style="dim")


def _dollars(cost: object) -> str:
    return f"${cost:.4f}" if isinstance(cost, int | float) else "not known"
