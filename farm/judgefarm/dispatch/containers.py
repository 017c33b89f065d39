"""Inspects each tree of a command app's case in a throwaway container of its own."""

import subprocess
import tempfile
import threading
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import closing, suppress
from pathlib import Path
from uuid import uuid4

from judgefarm.judging.container_main import DESCRIBE, ContainerInput, ContainerOutput
from judgefarm.judging.deadline import Deadline
from judgefarm.judging.inspection import Findings
from judgefarm.judging.job import Job
from judgefarm.model.errors import SetupError
from judgefarm.model.tree import Tree
from judgefarm.sandbox.containers import NOT_STARTED, docker_run, end_container
from judgefarm.sandbox.docker import DockerEngine
from judgefarm.sandbox.images import base_recipe, commands_recipe, default_base_image
from judgefarm.sandbox.processes import output_tail
from judgefarm.store.content import Content
from judgefarm.store.evidence import Evidence
from judgefarm.toolchain.toolchain import Toolchain

LABEL = "judgefarm.case"
OPTIONS = ("--network=none", "--memory=6g", "--user=0", "--workdir=/")
VARIABLES = ("--env=TZ=UTC", "--env=PYTHONHASHSEED=0")
SLOT = ("python", "-P", "-m", ContainerInput.__module__)


class ContainerInspector:
    """Inspects trees in containers. Threads can share one, since it keeps nothing warm."""

    def __init__(self) -> None:
        self._docker_run = docker_run(LABEL, (), *OPTIONS, *VARIABLES)
        with closing(DockerEngine()) as engine:
            self._base = base_recipe(default_base_image(), engine.architecture)
            engine.ensure(self._base)
        command = [*self._docker_run, self._base.tag, *SLOT, DESCRIBE]
        result = subprocess.run(command, input=b"", capture_output=True, check=False)
        if result.returncode:
            raise SetupError(f"{self._base.tag} does not run: {output_tail(result.stderr)}")
        toolchain = Toolchain.model_validate_json(result.stdout)
        if toolchain.problem:
            raise SetupError(f"In {self._base.tag}: {toolchain.problem}")
        # The app's layer follows from this image and the case's `app`, which the key holds too.
        self.environment = toolchain.environment.in_image(self._base.tag)
        self._images: dict[str, str] = {}
        self._building = threading.Lock()

    def install(self, configuration: Tree) -> Path:
        """Builds the app's image. The path is empty, since only the slot inside knows it."""
        recipe = commands_recipe(self._base, configuration)
        with self._building, closing(DockerEngine()) as engine:
            engine.ensure(recipe)
        self._images[configuration.digest] = recipe.tag
        return Path()

    def inspect(self, job: Job, cancelled: threading.Event) -> Findings:
        content = Content(job.content)
        blobs = {name: blob for tree in job.trees for name, blob in content.blobs(tree)}
        request = ContainerInput(job=job, blobs=tuple(blobs.values())).model_dump_json().encode()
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
            reply = thread.submit(_exchange, process, request)
            try:
                if error := deadline.wait(lambda seconds: wait([reply], seconds).done, cancelled):
                    return Findings(verdict=error)
            finally:
                end_container(process, name, force=not reply.done())
            if (line := reply.result()).endswith(b"\n"):
                output = ContainerOutput.model_validate_json(line)
                Evidence(job.evidence.parent).add(job.attempt, output.evidence)
                return output.findings
            errors.seek(0)
            tail = output_tail(errors.read())
        if process.returncode == NOT_STARTED:
            error = job.error("setup", f"The case's container did not start: {tail}")
        else:
            error = job.error("killed", f"the case's container ended. {tail}".strip())
        return Findings(verdict=error)

    def close(self) -> None:
        """Does nothing, since no container outlasts its inspection."""


def _exchange(process: subprocess.Popen[bytes], message: bytes) -> bytes:
    assert process.stdin and process.stdout
    with suppress(OSError, ValueError):
        unsent = memoryview(message + b"\n")
        while unsent:
            unsent = unsent[process.stdin.write(unsent) :]
    with process.stdout:
        return process.stdout.read()
