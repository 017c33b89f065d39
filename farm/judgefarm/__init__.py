"""Judges a change to a web app in a real browser."""

from importlib import import_module
from typing import TYPE_CHECKING

from judgefarm.model.errors import InputError, JudgefarmError, SetupError
from judgefarm.model.task import Task
from judgefarm.model.verdict import CheckpointResult, Verdict

if TYPE_CHECKING:
    from judgefarm.api.client import Client, judge, report, tasks
    from judgefarm.api.workspace import Workspace
else:

    def __getattr__(name: str) -> object:
        # Every slot's process imports this package, and does not need the store's libraries.
        if name in ("Client", "Workspace", "judge", "report", "tasks"):
            return getattr(import_module("judgefarm.api.client"), name)
        raise AttributeError(f"module 'judgefarm' has no attribute {name!r}")


__all__ = [
    "CheckpointResult",
    "Client",
    "InputError",
    "JudgefarmError",
    "SetupError",
    "Task",
    "Verdict",
    "Workspace",
    "judge",
    "report",
    "tasks",
]
