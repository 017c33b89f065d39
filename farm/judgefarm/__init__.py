"""Judges a change to a web app in a real browser."""

from importlib import import_module
from typing import TYPE_CHECKING

from judgefarm.model.errors import InputError, JudgefarmError, SetupError
from judgefarm.model.task import Task
from judgefarm.model.verdict import CheckpointResult, Verdict

if TYPE_CHECKING:
    from judgefarm.api.client import Client
    from judgefarm.api.functions import judge, report, tasks
    from judgefarm.api.workspace import Workspace
else:

    def __getattr__(name: str) -> object:
        # Every slot's process imports this package, and does not need the store's libraries.
        modules = {"Client": "client", "Workspace": "workspace"}
        if name in (*modules, "judge", "report", "tasks"):
            return getattr(import_module(f"judgefarm.api.{modules.get(name, 'functions')}"), name)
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
