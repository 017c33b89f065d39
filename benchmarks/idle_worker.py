"""A worker whose slot passes every case at once. `queue_speed.py` runs it in a container."""

import os
import threading

from judgefarm.dispatch.backends import SlotBackend
from judgefarm.farm.discovery import connect
from judgefarm.farm.placement import NOWHERE
from judgefarm.farm.worker.main import Worker
from judgefarm.judging.job import Job, passed
from judgefarm.judging.slot_process import SlotProcess
from judgefarm.model.task import BUILT_IN
from judgefarm.model.verdict import Verdict
from judgefarm.toolchain.dependencies import install_dependencies
from judgefarm.toolchain.image import image_dependencies
from judgefarm.toolchain.toolchain import find_toolchain

# The server queues one case ahead for each slot, and a fleet that is this fast has hundreds.
SLOTS = 16


class IdleSlot:
    def judge(self, job: Job, cancelled: threading.Event) -> Verdict:
        return job.conclude([passed(name) for name in (*BUILT_IN, *job.case.settings.checkpoints)])

    def close(self) -> None:
        pass


class IdleBackend(SlotBackend):
    def new_slot(self) -> IdleSlot:
        return IdleSlot()


if __name__ == "__main__":
    connection = connect(os.environ["JUDGEFARM_FARM"])
    backend = IdleBackend(
        NOWHERE, image_dependencies(), install_dependencies, lambda: SlotProcess(find_toolchain())
    )
    Worker(connection, os.environ["JUDGEFARM_REDIS"], backend, SLOTS).run()
