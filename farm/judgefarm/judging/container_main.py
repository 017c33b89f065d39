"""A slot in a throwaway container: one job comes in, and its findings go out.

The slot is root, and the app's commands are another user. So a candidate's code can neither read
the judge nor write the verdict.
"""

import os
import sys
import tempfile
import threading
from pathlib import Path

from pydantic import ConfigDict

from judgefarm.judging.inspection import Findings
from judgefarm.judging.job import Job
from judgefarm.model.record import Record
from judgefarm.store.content import Content
from judgefarm.store.evidence import Evidence
from judgefarm.toolchain.commands import APP_UID, install_commands
from judgefarm.toolchain.toolchain import find_toolchain

DESCRIBE = "--describe"


class _Binary(Record):
    model_config = ConfigDict(ser_json_bytes="base64", val_json_bytes="base64")


class ContainerInput(_Binary):
    job: Job
    blobs: tuple[bytes, ...]


class ContainerOutput(_Binary):
    findings: Findings
    evidence: dict[str, bytes] = {}


def main() -> None:
    # The host imports this module for its records, and needs none of this.
    from judgefarm.judging.slot import Slot

    replies = os.fdopen(os.dup(1), "w", encoding="utf-8")
    os.dup2(2, 1)
    scratch = Path(tempfile.mkdtemp())
    os.environ["HOME"] = os.environ["TMPDIR"] = tempfile.tempdir = str(scratch)
    toolchain = find_toolchain()
    if DESCRIBE in sys.argv:
        print(toolchain.model_dump_json(), file=replies, flush=True)
        return
    request = ContainerInput.model_validate_json(sys.stdin.buffer.readline())
    # The input ends when whoever started the container does.
    threading.Thread(target=lambda: (os.read(0, 1), os._exit(1)), daemon=True).start()

    job, content, evidence = request.job, Content(scratch / "content"), Evidence(scratch)
    for blob in request.blobs:
        content.put(blob)
    installed = install_commands(content.tree(job.case.app))
    job = job.at(content.folder, evidence.folder_of(job.attempt), installed)
    found = Slot(toolchain, scratch, APP_UID).inspect(job)
    reply = ContainerOutput(findings=found, evidence=evidence.read(job.attempt))
    print(reply.model_dump_json(), file=replies, flush=True)
    os._exit(0)


if __name__ == "__main__":
    main()
