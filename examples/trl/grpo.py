"""Trains a model with TRL's GRPO to answer a ticket with an edit that passes.

python grpo.py Qwen/Qwen2.5-Coder-7B-Instruct double-submit assignee
"""

import subprocess
import sys
from collections.abc import Sequence

from datasets import Dataset
from trl import GRPOConfig, GRPOTrainer

import judgefarm

ANSWER = "Answer with SEARCH/REPLACE blocks, each under the name of its file."


def row_for(client: judgefarm.Client, task: str) -> dict[str, object]:
    with client.workspace(task) as workspace:
        listed = subprocess.check_output(["git", "ls-files", "-z", "src"], cwd=workspace.path)
        names = listed.decode().split("\0")[:-1]
        files = [f"{name}\n```\n{(workspace.path / name).read_text()}```" for name in names]
        prompt = "\n\n".join([*files, *workspace.prompts, ANSWER])
    return {"task": task, "prompt": [{"role": "user", "content": prompt}]}


def train(client: judgefarm.Client, model: str, tasks: Sequence[str], config: GRPOConfig) -> None:
    def passes(completions: list[str], task: list[str], **_: object) -> list[float | None]:
        # TRL leaves a sample with None out of the update, if this is its only reward.
        return client.rewards(zip(task, completions, strict=True))

    rows = Dataset.from_list([row_for(client, task) for task in tasks])
    trainer = GRPOTrainer(model, reward_funcs=passes, args=config, train_dataset=rows)
    trainer.train()
    trainer.save_model()


if __name__ == "__main__":
    model, *tasks = sys.argv[1:]
    with judgefarm.Client() as client:
        train(client, model, tasks, GRPOConfig("trained", max_completion_length=4096))
