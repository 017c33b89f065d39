"""An Inspect task in which a model edits a live workspace, and the verdict is its score.

inspect eval tickets.py --model openai/gpt-5-mini -T suite=quick
"""

import asyncio
import atexit
from pathlib import Path

from inspect_ai import Task, task
from inspect_ai.dataset import Sample
from inspect_ai.model import ChatMessageUser
from inspect_ai.scorer import CORRECT, INCORRECT, Score, Scorer, Target, accuracy, scorer, stderr
from inspect_ai.solver import Generate, Solver, TaskState, solver
from inspect_ai.tool import ToolDef, ToolError

import judgefarm


@task
def tickets(suite: str | None = "quick", catalog: str | None = None) -> Task:
    catalogs = [catalog] if catalog else []
    atexit.register((client := judgefarm.Client(catalogs=catalogs)).close)
    chosen = judgefarm.tasks(suite=suite, catalogs=catalogs)
    samples = [Sample(each.prompts[0], id=each.id) for each in chosen]
    return Task(samples, solver=edit(client), scorer=verdict(client), message_limit=200)


@solver
def edit(client: judgefarm.Client) -> Solver:
    async def solve(state: TaskState, generate: Generate) -> TaskState:
        with await asyncio.to_thread(client.workspace, str(state.sample_id)) as workspace:
            state.tools = [tool.as_tool() for tool in file_tools(workspace.path.resolve(), state)]
            state = await generate(state)
            for prompt in workspace.prompts[1:]:
                state.messages.append(ChatMessageUser(content=prompt))
                state = await generate(state)
        return state

    return solve


@scorer(metrics=[accuracy(), stderr()])
def verdict(client: judgefarm.Client) -> Scorer:
    async def score(state: TaskState, target: Target) -> Score:
        found = await client.judge_async(str(state.sample_id), state.store.get("written", {}))
        if found.status == "error":
            return Score.unscored(reason=found.reason)
        value = CORRECT if found.status == "pass" else INCORRECT
        return Score(value=value, explanation=found.reason)

    return score


def file_tools(root: Path, state: TaskState) -> list[ToolDef]:
    """Returns tools that reach only the workspace. What they write is also kept in the log."""

    def inside(path: str) -> Path:
        if not (file := (root / path).resolve()).is_relative_to(root) or ".git" in file.parts:
            raise ToolError(f"{path} is not in the app.")
        return file

    async def read(path: str) -> str:
        if (file := inside(path)).is_dir():
            return "\n".join(sorted(each.name for each in file.iterdir()))
        return file.read_text(errors="replace")

    async def write(path: str, text: str) -> str:
        (file := inside(path)).parent.mkdir(parents=True, exist_ok=True)
        file.write_text(text)
        written = {file.relative_to(root).as_posix(): text}
        state.store.set("written", state.store.get("written", {}) | written)
        return "Written."

    path = {"path": "Relative to the app's folder."}
    return [
        ToolDef(read, "read", "Returns a file's text, or a folder's names.", path),
        ToolDef(write, "write", "Writes a file.", path | {"text": "Its whole text."}),
    ]
