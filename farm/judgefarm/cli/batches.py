"""Gives the commands that run a batch their shared options, a progress bar and JUnit output."""

from collections.abc import Callable, Sequence
from contextlib import closing
from functools import wraps
from inspect import Parameter, Signature, signature
from pathlib import Path
from typing import Any

from judgefarm.api.harness import BatchOptions, Harness
from judgefarm.catalog.catalog import Catalog
from judgefarm.cli import options as o
from judgefarm.cli.output import progress, write_file
from judgefarm.dispatch.batch import BatchObserver
from judgefarm.model.batch import BadRow, BatchResult
from judgefarm.model.case import Policy, Submission
from judgefarm.reports.rendering.junit import to_junit

OPTIONS: dict[str, tuple[object, object]] = {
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
WITHOUT_WATCHING = [name for name in OPTIONS if name not in ("trace", "headed")]


class _TerminalHarness(Harness):
    junit: Path | None = None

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
        with progress(len(submissions), self.options.policy.repeat) as bar:
            batch = super().run(command, submissions, bad_rows, policy, observer or bar)
        if self.junit:
            write_file(self.junit, to_junit(batch, bad_rows))
        return batch


def batch_command(*names: str) -> Callable[[Callable[..., None]], Callable[..., None]]:
    """Adds these `OPTIONS` to a command, which gets them as its first argument, a `Harness`."""

    def decorate(function: Callable[..., None]) -> Callable[..., None]:
        @wraps(function)
        def command(**given: Any) -> None:
            shared = {name: given.pop(name) for name in names}
            store, junit = shared.pop("store"), shared.pop("junit", None)
            catalog = Catalog(shared.pop("catalogs", None) or ())
            with closing(_TerminalHarness(store, catalog, BatchOptions(**shared))) as harness:
                harness.junit = junit
                function(harness, **given)

        _, *parameters = signature(function).parameters.values()
        for name in names:
            annotation, default = OPTIONS[name]
            parameters.append(
                Parameter(name, Parameter.KEYWORD_ONLY, annotation=annotation, default=default)
            )
        # Typer reads a command's options from these two.
        command.__dict__["__signature__"] = Signature(parameters)
        command.__annotations__ = {each.name: each.annotation for each in parameters}
        return command

    return decorate
