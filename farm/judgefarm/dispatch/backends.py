"""Where slots run, and what they need installed there."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from judgefarm.judging.job import Inspector, SlotHandle
from judgefarm.judging.regression.baselines import BaselineCache
from judgefarm.judging.runner import CaseRunner
from judgefarm.judging.slot_process import SlotProcess
from judgefarm.model.app import COMMAND_APPS
from judgefarm.model.tree import Tree
from judgefarm.model.verdict import Environment
from judgefarm.toolchain.commands import install_commands
from judgefarm.toolchain.dependencies import install_dependencies
from judgefarm.toolchain.image import image_dependencies
from judgefarm.toolchain.toolchain import Toolchain

BARE = "bare"


@dataclass(frozen=True)
class SlotBackend:
    environment: Environment
    serves: str | None
    """The apps that it can judge, in the form of `WorkerStatus.dependencies`."""
    install: Callable[[Tree], Path]
    new_inspector: Callable[[], Inspector]
    cache: BaselineCache = field(default_factory=BaselineCache)

    def new_slot(self) -> SlotHandle:
        return CaseRunner(self.new_inspector(), self.cache)


def vite_backend(toolchain: Toolchain) -> SlotBackend:
    process = partial(SlotProcess, toolchain)
    return SlotBackend(toolchain.environment, image_dependencies(), install_dependencies, process)


def bare_backend(toolchain: Toolchain) -> SlotBackend:
    """Returns the backend that runs command apps on this machine.

    Its `image` is its own, so these cases never reach a worker that has not agreed to run them.
    """
    environment = toolchain.environment.in_image(BARE)
    return SlotBackend(environment, COMMAND_APPS, install_commands, partial(SlotProcess, toolchain))


def container_backend() -> SlotBackend:
    # Importing the docker SDK is slow, and most commands start nothing.
    from judgefarm.dispatch.containers import ContainerInspector

    containers = ContainerInspector()
    return SlotBackend(containers.environment, COMMAND_APPS, containers.install, lambda: containers)
