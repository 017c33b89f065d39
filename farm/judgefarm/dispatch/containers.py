"""Inspects each tree of a command app's case in a throwaway container of its own."""

import subprocess
import tempfile
import threading
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import closing, suppress
from pathlib import Path
from uuid import uuid4

from judgefarm.judging import container_main
from judgefarm.judging.deadline import Deadline
from judgefarm.judging.inspection import Findings
from judgefarm.judging.job import Job
from judgefarm.judging.slot_process import POLL_S
from judgefarm.model.errors import SetupError
from judgefarm.model.tree import Tree
from judgefarm.model.verdict import Verdict
from judgefarm.sandbox.containers import docker_run
from judgefarm.sandbox.docker import DockerEngine
from judgefarm.sandbox.images import base_recipe, commands_recipe, default_base_image
from judgefarm.store.content import Content
from judgefarm.store.evidence import Evidence
from judgefarm.toolchain.toolchain import Toolchain

LABEL = "judgefarm.case"
OPTIONS = ("--network=none", "--memory=6g", "--user=0", "--workdir=/")
VARIABLES = ("--env=TZ=UTC", "--env=PYTHONHASHSEED=0")
SLOT = ("python", "-P", "-m", container_main.__name__)
# Docker's own status when it could not start a container.
NOT_STARTED = 125
PARTING_S = 10


class ContainerInspector:
    """Any number of threads may use one as their slot, since nothing stays warm."""

    def __init__(self) -> None:
        self._docker_run = docker_run(LABEL, (), *OPTIONS, *VARIABLES)
        with closing(DockerEngine()) as engine:
            self._base = base_recipe(default_base_image(), engine.architecture)
            engine.ensure(self._base)
        command = [*self._docker_run, self._base.tag, *SLOT, container_main.DESCRIBE]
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
        with self._building, closing(DockerEngine()) as engine:
            engine.ensure(recipe)
        self._images[configuration.digest] = recipe.tag
        return Path()

    def inspect(self, job: Job, cancelled: threading.Event) -> Findings:
        content = Content(job.content)
        blobs = {name: blob for tree in job.trees for name, blob in content.blobs(tree)}
        given = container_main.ContainerInput(job=job, blobs=tuple(blobs.values()))
        answer = self._run(job, given.model_dump_json().encode(), cancelled)
        Evidence(job.evidence.parent).add(job.attempt, answer.evidence)
        return answer.findings

    def close(self) -> None:
        """No container outlasts its inspection."""

    def _run(
        self, job: Job, message: bytes, cancelled: threading.Event
    ) -> container_main.ContainerOutput:
        def only(verdict: Verdict) -> container_main.ContainerOutput:
            return container_main.ContainerOutput(findings=Findings(verdict=verdict))

        deadline, name = Deadline(job), f"judgefarm-case-{uuid4().hex}"
        with tempfile.TemporaryFile() as errors, ThreadPoolExecutor(1) as thread:
            process = subprocess.Popen(
                [*self._docker_run, f"--name={name}", self._images[job.case.app], *SLOT],
                bufsize=0,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=errors,
                # Ctrl-C is for the parent, which then ends its containers in good order.
                start_new_session=True,
            )
            answer = thread.submit(_exchange, process, message)
            try:
                while not wait([answer], POLL_S).done:
                    if cancelled.is_set():
                        return only(job.error("killed", "the case was cancelled"))
                    if verdict := deadline.error_if_passed():
                        return only(verdict)
            finally:
                _end(process, name, at_once=not answer.done())
            if (line := answer.result()).endswith(b"\n"):
                return container_main.ContainerOutput.model_validate_json(line)
            errors.seek(0)
            said = _last_words(errors.read())
        if process.returncode == NOT_STARTED:
            return only(job.error("setup", f"The case's container did not start: {said}"))
        return only(job.error("killed", f"the case's container ended. {said}".strip()))


def _exchange(process: subprocess.Popen[bytes], message: bytes) -> bytes:
    assert process.stdin and process.stdout
    with suppress(OSError, ValueError):
        unsent = memoryview(message + b"\n")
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
