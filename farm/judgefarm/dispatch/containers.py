"""Inspects each tree of a command app's case in a throwaway container of its own."""

import shutil
import subprocess
import tempfile
import threading
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import closing, suppress
from pathlib import Path
from uuid import uuid4

from judgefarm.dispatch.farm.engine import Engine
from judgefarm.dispatch.farm.images import base_recipe, commands_recipe
from judgefarm.dispatch.farm.local import LocalFarm
from judgefarm.judging import sealed
from judgefarm.judging.deadline import Deadline
from judgefarm.judging.job import Findings, Job, Order
from judgefarm.judging.slot_process import POLL_S
from judgefarm.model.errors import SetupError
from judgefarm.model.tree import Tree
from judgefarm.model.verdict import Verdict
from judgefarm.store.content import Content
from judgefarm.store.evidence import Evidence
from judgefarm.toolchain.toolchain import Toolchain

LABEL = "judgefarm.case"
DOCKER_RUN = (
    *("docker", "run", "--rm", "--interactive", "--init", "--pull=never", f"--label={LABEL}"),
    *("--network=none", "--log-driver=none", "--memory=6g", "--pids-limit=4096"),
    *("--user=0", "--workdir=/", "--env=TZ=UTC", "--env=PYTHONHASHSEED=0"),
    *("--security-opt=no-new-privileges", "--cap-drop=ALL"),
    *(f"--cap-add={each}" for each in ("KILL", "SETGID", "SETUID")),
)
SLOT = ("python", "-P", "-m", sealed.__name__)
# Docker's own status when it could not start a container.
NOT_STARTED = 125
PARTING_S = 10


class Containers:
    """Any number of threads may use one as their slot, since nothing stays warm."""

    def __init__(self) -> None:
        if not shutil.which("docker"):
            raise SetupError("The `docker` command is not on PATH.")
        with closing(Engine()) as engine:
            self._base = base_recipe(LocalFarm().base_image, engine.architecture)
            engine.ensure(self._base)
        command = [*DOCKER_RUN, self._base.tag, *SLOT, sealed.DESCRIBE]
        done = subprocess.run(command, input=b"", capture_output=True, check=False)
        if done.returncode:
            raise SetupError(f"{self._base.tag} does not run: {_last_words(done.stderr)}")
        toolchain = Toolchain.model_validate_json(done.stdout)
        if toolchain.problem:
            raise SetupError(f"In {self._base.tag}: {toolchain.problem}")
        # The app's layer follows from this image and the case's `app`, which the key holds too.
        self.environment = toolchain.environment.in_image(self._base.tag)
        self._images: dict[str, str] = {}
        self._building = threading.Lock()

    def install(self, configuration: Tree) -> Path:
        """Build its image. Only the slot inside knows where the installation lies."""
        recipe = commands_recipe(self._base, configuration)
        with self._building, closing(Engine()) as engine:
            engine.ensure(recipe)
        self._images[configuration.digest] = recipe.tag
        return Path()

    def inspect(self, job: Job, cancelled: threading.Event) -> Findings:
        content = Content(job.content)
        blobs = {name: blob for tree in job.trees for name, blob in content.blobs(tree)}
        order = Order(**{name: getattr(job, name) for name in Order.model_fields})
        packed = sealed.Parcel(order=order, inspection=job.inspection, blobs=tuple(blobs.values()))
        parcel = packed.model_dump_json().encode()
        answer = self._run(job, parcel, cancelled)
        Evidence(job.evidence.parent).add(job.attempt, answer.evidence)
        return answer.findings

    def close(self) -> None:
        """No container outlasts its inspection."""

    def _run(self, job: Job, parcel: bytes, cancelled: threading.Event) -> sealed.Answer:
        def only(verdict: Verdict) -> sealed.Answer:
            return sealed.Answer(findings=Findings(verdict=verdict))

        deadline, name = Deadline(job), f"judgefarm-case-{uuid4().hex}"
        with tempfile.TemporaryFile() as errors, ThreadPoolExecutor(1) as thread:
            process = subprocess.Popen(
                [*DOCKER_RUN, f"--name={name}", self._images[job.case.app], *SLOT],
                bufsize=0,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=errors,
                # Ctrl-C is for the parent, which then ends its containers in good order.
                start_new_session=True,
            )
            answer = thread.submit(_exchange, process, parcel)
            try:
                while not wait([answer], POLL_S).done:
                    if cancelled.is_set():
                        return only(job.error("killed", "the case was cancelled"))
                    if verdict := deadline.error_if_passed():
                        return only(verdict)
            finally:
                _end(process, name, at_once=not answer.done())
            if (line := answer.result()).endswith(b"\n"):
                return sealed.Answer.model_validate_json(line)
            errors.seek(0)
            said = _last_words(errors.read())
        if process.returncode == NOT_STARTED:
            return only(job.error("setup", f"The case's container did not start: {said}"))
        return only(job.error("killed", f"the case's container ended. {said}".strip()))


def _exchange(process: subprocess.Popen[bytes], parcel: bytes) -> bytes:
    assert process.stdin and process.stdout
    with suppress(OSError, ValueError):
        unsent = memoryview(parcel + b"\n")
        while unsent:
            unsent = unsent[process.stdin.write(unsent) :]
    with process.stdout:
        return process.stdout.read()


def _end(process: subprocess.Popen[bytes], name: str, *, at_once: bool) -> None:
    assert process.stdin
    process.stdin.close()
    if at_once:
        subprocess.run(["docker", "rm", "--force", name], capture_output=True, check=False)
    try:
        process.wait(PARTING_S)
    except subprocess.TimeoutExpired:
        process.kill()
        process.wait()


def _last_words(output: bytes) -> str:
    return output.decode(errors="replace").strip()[-600:]
