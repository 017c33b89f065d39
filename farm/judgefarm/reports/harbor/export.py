"""Writes a task as a folder that Harbor runs."""

import shutil
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import tomlkit

from judgefarm.agents.prompts import CHECK_YOUR_WORK
from judgefarm.candidates.patches import make_patch
from judgefarm.catalog.tasks import TaskFolder
from judgefarm.model.errors import InputError
from judgefarm.model.experiment import LimitsTable
from judgefarm.model.tree import Tree
from judgefarm.reports.harbor.images import agent_context, build_image, check_name, verifier_context
from judgefarm.reports.harbor.start_app import PORT, WORKSPACE

INSTRUCTIONS = (
    f"The app is in {WORKSPACE}. While the command `start-app` runs, it is served at "
    f"http://localhost:{PORT}/ and reloads as you edit. Chromium is installed. {CHECK_YOUR_WORK}"
)
PARTS = (
    "This task has {} parts. Do them all, in order. Where a later part changes what an earlier one "
    "asks for, the later one holds."
)
SOLVE = f"#!/bin/sh\ncd {WORKSPACE} && git apply /solution/reference.patch\n"
# Harbor wants a verifier for each step, and a task is judged only in its final state.
NOT_JUDGED = "#!/bin/sh\necho 0 >/logs/verifier/reward.txt\n"
SHARED_VERIFIER = {"environment_mode": "shared"}
BUILD_TIMEOUT_S = 1800
# A case may be tried again when its browser is killed.
DEADLINES_PER_VERIFIER = 4
MEMORY_OVERHEAD_MB = 3072


@dataclass(frozen=True)
class ExportOptions:
    base_image: str
    images: str | None = None
    """The name under which to build each task's images now. Without one, Harbor builds them."""
    single_step: bool = False


def export_harbor(tasks: Sequence[TaskFolder], folder: Path, options: ExportOptions) -> None:
    if options.images is not None:
        check_name(options.images)
    for task in tasks:
        if task.app.file.commands:
            raise InputError(
                f"{task.id} is on a command app, whose code could write its own reward in "
                "Harbor's verifier. Only tasks on Vite apps can be exported."
            )
        if (folder / task.id).exists():
            raise InputError(f"{folder / task.id} exists. Remove it, or choose another --out.")
    for task in tasks:
        _write(_task_files(task, options), folder / task.id)


def _task_files(task: TaskFolder, options: ExportOptions) -> Tree:
    prompts = [_joined(task.summary.prompts)] if options.single_step else task.summary.prompts
    *earlier, last = (f"{prompt}\n\n{INSTRUCTIONS}\n".encode() for prompt in prompts)
    steps = [f"round-{number}" for number in range(1, len(earlier) + 2)] if earlier else []
    contexts = {
        "agent": agent_context(task, options.base_image),
        "verifier": verifier_context(task, options.base_image),
    }
    images = {
        role: {"docker_image": build_image(f"{options.images}-{role}", context, options.base_image)}
        for role, context in contexts.items()
        if options.images
    }
    final = {
        "instruction.md": last,
        "solution/solve.sh": SOLVE.encode(),
        "solution/reference.patch": make_patch(task.base, task.solution().applied_to(task.base)),
        **contexts["verifier"].under("tests").files,
    }
    # Harbor would copy a `tests` at the top into the agent's container after each earlier round.
    files = {
        "task.toml": _settings(task, steps, images).encode(),
        **contexts["agent"].under("environment").files,
        **Tree(final).under(f"steps/{steps[-1]}" if steps else ".").files,
    }
    for step, prompt in zip(steps, earlier, strict=False):
        files[f"steps/{step}/instruction.md"] = prompt
        files[f"steps/{step}/solution/solve.sh"] = b"#!/bin/sh\n"
        files[f"steps/{step}/tests/test.sh"] = NOT_JUDGED.encode()
    return Tree(files)


def _joined(prompts: Sequence[str]) -> str:
    if len(prompts) == 1:
        return prompts[0]
    parts = (f"# Part {number}\n\n{prompt}" for number, prompt in enumerate(prompts, 1))
    return "\n\n".join([PARTS.format(len(prompts)), *parts])


def _settings(task: TaskFolder, steps: Sequence[str], images: dict[str, dict[str, str]]) -> str:
    limits = task.app.file.limits
    metadata = task.summary.model_dump(include={"title", "app", "part", "group", "kind", "actions"})
    if upstream := task.file.upstream:
        metadata |= upstream.model_dump(include={"project", "licence", "pull_request"})
    seconds = DEADLINES_PER_VERIFIER * limits.deadline_seconds
    machine = {
        "build_timeout_sec": BUILD_TIMEOUT_S,
        "memory_mb": limits.memory_mb + MEMORY_OVERHEAD_MB,
    }
    verifier: dict[str, object] = {"environment_mode": "separate", "timeout_sec": seconds}
    if images:
        verifier["environment"] = machine | images["verifier"]
    settings: dict[str, object] = {
        "schema_version": "1.4",
        "task": {"name": f"judgefarm/{task.id}", "description": task.file.title},
        "metadata": metadata,
        "artifacts": [{"source": WORKSPACE, "exclude": ["node_modules", ".git"]}],
        "agent": {"timeout_sec": LimitsTable().run_seconds},
        "environment": machine | images.get("agent", {}),
        "verifier": verifier,
    }
    if steps:
        settings["multi_step_reward_strategy"] = "final"
        settings["steps"] = [
            {"name": step, "verifier": verifier if step == steps[-1] else SHARED_VERIFIER}
            for step in steps
        ]
    return tomlkit.dumps(settings)


def _write(tree: Tree, folder: Path) -> None:
    """Writes the folder atomically, so that Harbor never runs half a task."""
    partial = folder.with_name(f".{folder.name}.partial")
    try:
        tree.write(partial)
        for script in partial.rglob("*.sh"):
            script.chmod(0o755)
        partial.rename(folder)
    except OSError as error:
        raise InputError(f"Cannot write {folder}: {error.strerror}.") from error
    finally:
        shutil.rmtree(partial, ignore_errors=True)
