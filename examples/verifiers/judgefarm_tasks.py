"""A taskset for verifiers, which reads a Harbor export from a local folder.

judgefarm export harbor --suite quick --out harbor-tasks --images my-tasks --single-step
PYTHONPATH=. vf-eval judgefarm-tasks --env.taskset.dataset harbor-tasks --no-push
"""

from collections.abc import Iterator
from pathlib import Path

from verifiers.v1.tasksets.harbor import HarborEnv, HarborTask, HarborTaskset
from verifiers.v1.tasksets.harbor.taskset import parse_task

# Harbor's environment is what runs the judge in a container apart from the agent's.
__all__ = ["HarborEnv", "JudgefarmTaskset"]


class JudgefarmTaskset(HarborTaskset):
    def load(self) -> Iterator[HarborTask]:
        if not (files := sorted(Path(self.config.dataset).resolve().glob("*/task.toml"))):
            raise ValueError(f"{self.config.dataset} holds no exported task.")
        for index, file in enumerate(files):
            if self.config.tasks is None or file.parent.name in self.config.tasks:
                yield HarborTask(parse_task(file.parent, index, self.config), self.config.task)
