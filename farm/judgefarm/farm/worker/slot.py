"""Fetches a job's files, judges it on one of a worker's slots, and delivers the verdict."""

import logging
import shutil
import tempfile
import threading
from functools import partial
from math import inf
from pathlib import Path

from judgefarm.dispatch.backends import SlotBackend
from judgefarm.farm.connection import FarmConnection, FarmRejected, retry_while_unavailable
from judgefarm.farm.protocol import LARGEST_FILE
from judgefarm.judging.job import MIN_FREE_BYTES, Job
from judgefarm.model.errors import SetupError
from judgefarm.model.verdict import Verdict
from judgefarm.store.content import Content
from judgefarm.store.evidence import Evidence
from judgefarm.toolchain.image import image_trees

log = logging.getLogger(__name__)

# In a container, the scratch folder is memory.
MOST_FETCHED_BYTES = 128 * 2**20


class DiskFull(SetupError):
    """The disk is full, even without what a slot could clear away."""


def check_disk() -> None:
    if shutil.disk_usage(folder := tempfile.gettempdir()).free < 2 * MIN_FREE_BYTES:
        raise DiskFull(f"The disk that holds {folder} is full, so this worker cannot judge.")


class WorkerSlot:
    def __init__(self, connection: FarmConnection, backend: SlotBackend, scratch: Path) -> None:
        self._connection = connection
        self._install = backend.install
        self._slot = backend.new_slot()
        self._content = Content(scratch / "content")
        self._evidence = Evidence(scratch / "evidence")
        self._installed: dict[str, Path] = {}
        self._fetched = 0

    def handle(self, job: Job, enclosed: list[bytes], dropped: threading.Event) -> Verdict:
        """Judges a job and delivers its verdict, retrying the delivery until `dropped` is set."""
        try:
            verdict = self._judge(job, enclosed, dropped)
            deliver = partial(self._connection.deliver, verdict, self._evidence_of(job.attempt))
            retry_while_unavailable(deliver, dropped, inf)
        finally:
            shutil.rmtree(self._evidence.folder_of(job.attempt), ignore_errors=True)
        return verdict

    def close(self) -> None:
        self._slot.close()

    def _judge(self, job: Job, enclosed: list[bytes], dropped: threading.Event) -> Verdict:
        app = job.case.app
        try:
            self._fetch(job, enclosed, dropped)
            if app not in self._installed:
                self._installed[app] = self._install(self._content.tree(app))
            evidence = self._evidence.folder_of(job.attempt)
            local = job.at(self._content.folder, evidence, self._installed[app])
            verdict = self._slot.judge(local, dropped)
        except FarmRejected:
            raise
        except SetupError as error:
            verdict = job.error("setup", str(error))
        except OSError as error:
            verdict = job.error("setup", f"A worker cannot use its disk: {error}.")
        if verdict.fault == "setup":
            # The cause may be a damaged file, or a full disk.
            self._clear_content()
            self._installed.pop(app, None)
            check_disk()
        return verdict

    def _fetch(self, job: Job, enclosed: list[bytes], dropped: threading.Event) -> None:
        if self._fetched > MOST_FETCHED_BYTES:
            self._clear_content()
        if not self._fetched:
            for tree in image_trees():
                self._content.add(tree)
        self._add_content(enclosed)
        for digest in job.case.trees:
            if not self._content.has(digest):
                fetch = partial(self._connection.tree, job.attempt, digest)
                self._add_content(retry_while_unavailable(fetch, dropped, inf))

    def _add_content(self, blobs: list[bytes]) -> None:
        for blob in blobs:
            self._content.put(blob)
            # A file takes a page, however small it is.
            self._fetched += max(len(blob), 4096)

    def _clear_content(self) -> None:
        shutil.rmtree(self._content.folder, ignore_errors=True)
        self._content, self._fetched = Content(self._content.folder), 0

    def _evidence_of(self, attempt: str) -> dict[str, bytes]:
        """Returns an attempt's evidence, without its largest files if the upload needs that."""
        files = self._evidence.read(attempt)
        while sum(map(len, files.values())) > LARGEST_FILE:
            name = max(files, key=lambda name: len(files[name]))
            note = f"{name} was {len(files.pop(name))} bytes, too large to upload.\n"
            files["omitted.log"] = files.get("omitted.log", b"") + note.encode()
        return files
