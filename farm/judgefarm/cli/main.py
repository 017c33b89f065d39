"""The `judgefarm` command: lists its subcommands, and turns errors into exit statuses."""

import gc as collector
import io
import logging
import signal
import sys
from importlib.metadata import version
from typing import Annotated

from typer import Exit, Option, Typer

from judgefarm.cli.apps import init, pin
from judgefarm.cli.authoring import checkout, new, rebase, serve
from judgefarm.cli.doctor import doctor
from judgefarm.cli.experiments import pair, run
from judgefarm.cli.farm import cancel, down, image, server, status, up, worker
from judgefarm.cli.generation import generate
from judgefarm.cli.judging import audit, judge, mutate, rejudge, selftest
from judgefarm.cli.output import err, plain
from judgefarm.cli.reports import report, verify, view
from judgefarm.cli.stores import export, gc, import_, replay, retract
from judgefarm.cli.tasks import tasks
from judgefarm.cli.trials import trial
from judgefarm.model.errors import ExitStatus, JudgefarmError

app = Typer(
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
for command in (
    *(doctor, tasks, checkout, serve, judge, selftest, audit, mutate, rejudge, retract),
    *(init, pin, new, rebase, generate, run, pair),
    *(up, down, status, cancel, image, server, worker, gc),
    *(report, verify, import_, export, view, replay),
):
    app.command(command.__name__.rstrip("_"))(command)
app.add_typer(trial)


def _print_version(requested: bool) -> None:
    if requested:
        print(f"judgefarm {version('judgefarm')}")
        raise Exit


@app.callback()
def _root(
    _: Annotated[
        bool, Option("--version", callback=_print_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    """Judge changes to web apps in a real browser.

    Exit status: 0 passed or as expected; 1 a fail, or not as expected; 2 bad input; 3 an error,
    an unstable verdict or a broken set-up.
    """


class _LogHandler(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        style = {logging.INFO: "dim", logging.ERROR: "red"}.get(record.levelno, "")
        err.print(plain(self.format(record)), style=style)


def main() -> None:
    # Loaded modules are never freed, so the garbage collector need not scan them again and again.
    collector.freeze()
    log = logging.getLogger("judgefarm")
    log.setLevel(logging.INFO)
    log.addHandler(_LogHandler())
    if isinstance(sys.stdout, io.TextIOWrapper):
        # A page's text must not end the command where the terminal cannot show it.
        sys.stdout.reconfigure(errors="backslashreplace")
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        app(prog_name="judgefarm")
    except JudgefarmError as error:
        err.print(plain(str(error)), style="red")
        sys.exit(error.exit_status)
    except Exception:
        # Python's own status would be 1, which says that the candidate failed.
        err.print_exception()
        sys.exit(ExitStatus.ERROR)
