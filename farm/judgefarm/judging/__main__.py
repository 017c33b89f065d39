"""A slot's process: a toolchain and then jobs come in as lines of JSON, and findings go out."""

import os
import queue
import shutil
import sys
import threading
from pathlib import Path
from typing import NoReturn

from judgefarm.judging.job import Job
from judgefarm.judging.slot import Slot
from judgefarm.sandbox.processes import descendants, kill
from judgefarm.toolchain.toolchain import Toolchain


def main(scratch: Path) -> None:
    # Whatever a judge prints must not be taken for a reply.
    replies = os.fdopen(os.dup(1), "w", encoding="utf-8")
    os.dup2(2, 1)
    lines: queue.SimpleQueue[bytes] = queue.SimpleQueue()

    def listen() -> None:
        for line in sys.stdin.buffer:
            lines.put(line)
        # The input ends when the parent does, however it died.
        _exit(scratch)

    threading.Thread(target=listen, name="parent", daemon=True).start()
    slot = Slot(Toolchain.model_validate_json(lines.get()), scratch)
    while True:
        found = slot.inspect(Job.model_validate_json(lines.get()))
        try:
            print(found.model_dump_json(), file=replies, flush=True)
        except BrokenPipeError:
            _exit(scratch)


def _exit(scratch: Path) -> NoReturn:
    # Twice, since the main thread may be starting a process at this very moment.
    for _ in range(2):
        kill(descendants(os.getpid()))
        shutil.rmtree(scratch, ignore_errors=True)
    os._exit(0)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
