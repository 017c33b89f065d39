"""Gives the commands that run a batch their shared options, a progress bar and JUnit output."""

import time
from collections.abc import Callable, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from functools import wraps
from inspect import Parameter, Signature, signature
from pathlib import Path
from typing import Any, NoReturn, TypeVar

from typer import Exit

from judgefarm.api.harness import Harness
from judgefarm.catalog.catalog import Catalog
from judgefarm.cli import options as o
from judgefarm.cli.output import print_json, progress, write_file
from judgefarm.dispatch.batch import BatchObserver
from judgefarm.model.batch import BadRow, BatchResult
from judgefarm.model.case import Policy, Submission
from judgefarm.reports.rendering.junit import to_junit

Command = Callable[..., None]
R = TypeVar("R", bound=BatchResult)

OPTIONS: dict[str, tuple[object, object]] = {
    "as_json": (o.AsJson, False),
    "junit": (o.Junit, None),
    "jobs": (o.Jobs, None),
    "repeat": (o.Repeat, None),
    "fresh": (o.Fresh, False),
    "cold": (o.Cold, False),
    "local": (o.Local, False),
    "farm": (o.Farm, None),
    "bare": (o.Bare, False),
    "trace": (o.KeepTrace, False),
    "headed": (o.Headed, False),
    "store": (o.StoreFolder, o.DEFAULT_STORE),
    "catalogs": (o.Catalogs, None),
}
OPTIONS_EXCEPT_TRACE_AND_HEADED = [name for name in OPTIONS if name not in ("trace", "headed")]


@dataclass
class CliHarness(Harness):
    """A harness that shows each batch's progress, and writes the output that was asked for."""

    as_json: bool = False
    junit: Path | None = None
    _started: float = field(default_factory=time.monotonic, init=False)

    def run(
        self,
        command: str,
        submissions: Sequence[Submission],
        bad_rows: Sequence[BadRow] = (),
        policy: Policy | None = None,
        observer: BatchObserver | None = None,
    ) -> BatchResult:
        if self.junit:
            # A path that cannot be written should stop the command before the batch, not after it.
            write_file(self.junit, b"")
        # The runner may print notices as it starts, so it comes before the progress bar.
        _ = self.runner
        with progress(len(submissions), self.policy.repeat) as bar:
            batch = super().run(command, submissions, bad_rows, policy, observer or bar)
        if self.junit:
            write_file(self.junit, to_junit(batch, bad_rows))
        return batch

    def finish(self, result: R, print_text: Callable[[R, str], None]) -> NoReturn:
        """Prints the result, and exits with its status. `print_text` also gets the time taken."""
        if self.as_json:
            print_json(result)
        else:
            reused = sum(case.verdict.cached for case in result.cases)
            note = f", {reused} from the store" if reused else ""
            print_text(result, f"{time.monotonic() - self._started:.1f} s{note}")
        raise Exit(result.exit_status)


def batch_command(*names: str, **changed: tuple[object, object]) -> Callable[[Command], Command]:
    """Adds these `OPTIONS` to a command, which gets them as its first argument, a `CliHarness`.

    `changed` replaces some of their declarations.
    """

    def decorate(function: Command) -> Command:
        @wraps(function)
        def command(**given: Any) -> None:
            shared = {name: given.pop(name) for name in names}
            catalog = Catalog(shared.pop("catalogs", None) or ())
            with closing(CliHarness(shared.pop("store"), catalog, **shared)) as harness:
                function(harness, **given)

        _, *parameters = signature(function).parameters.values()
        for name in names:
            hint, default = (OPTIONS | changed)[name]
            added = Parameter(name, Parameter.KEYWORD_ONLY, annotation=hint, default=default)
            parameters.append(added)
        # Typer reads a command's options from these two.
        command.__dict__["__signature__"] = Signature(parameters)
        command.__annotations__ = {each.name: each.annotation for each in parameters}
        return command

    return decorate
