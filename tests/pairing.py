"""What the tests of `pair` share."""

import json
import re
import subprocess
import tempfile
from contextlib import contextmanager, suppress
from pathlib import Path
from types import SimpleNamespace

import psutil
import pytest

from judgefarm.agents.arms import tool_of
from judgefarm.agents.presets import PRESETS, SNAPSHOT_CALLS
from judgefarm.agents.scripted.model import ScriptedModel
from judgefarm.agents.scripted.replies import Say, Use
from judgefarm.agents.scripted.solver import Solver
from judgefarm.catalog.catalog import Catalog
from judgefarm.model.experiment import BrowserCall, ToolTable, fill_placeholders
from judgefarm.model.tree import Tree
from judgefarm.sandbox.software import Origin, Software, software_of
from judgefarm.sandbox.specs import bare_spec
from support import REFERENCE, SAMPLE, TASK, free_port, wait_until

KEY = "sk-dummy-0123456789abcdefghij"
KEYS = {"OPENAI_API_KEY": KEY, "ANTHROPIC_API_KEY": KEY}
AGENTS = {
    "codex": {"cli": "codex", "model": "gpt-6.1-sol", "effort": "medium"},
    "claude-code": {"cli": "claude-code", "model": "claude-opus-4-7", "effort": "medium"},
}
CHILDREN = {
    "codex": Use("spawn_agent", {"task_name": "child", "message": "Help."}, "collaboration"),
    "claude-code": Use(
        "Agent", {"description": "Child", "prompt": "Help.", "run_in_background": False}
    ),
}
PRICES = {"input": 2, "cached": 0.2, "cache_write": 2.5, "output": 10}
RELAUNCH_AT_ONCE = {"relaunch_wait_seconds": 0}
BOTH = pytest.mark.parametrize("agent", AGENTS)
CODEX_FIRST = pytest.mark.parametrize(
    "agent", ["codex", pytest.param("claude-code", marks=pytest.mark.thorough)]
)
SOLVE = 'git apply "$(dirname "$0")/reference.patch"'
TOKENS = {
    "input_tokens": "input",
    "cached_input_tokens": "cached",
    "cache_write_input_tokens": "written",
    "output_tokens": "output",
    "reasoning_output_tokens": "reasoning",
}
# This tool gives a page 10 s, which is too little while several runs start on two cores.
PATIENT_OPEN = {
    "chrome-devtools": BrowserCall(name="new_page", arguments={"url": "{url}", "timeout": 60_000})
}
# Stands between an agent and the real tool, and ends when it is asked for a certain page.
MORTAL = """
import { spawn } from "node:child_process";
const tool = spawn(process.argv[2], process.argv.slice(3), { stdio: ["pipe", "inherit", "inherit"] });
process.stdin.on("data", (data) => data.includes("localhost") && process.exit(9)).pipe(tool.stdin);
tool.on("exit", () => process.exit());
"""


def toml(value):
    if isinstance(value, dict):
        return f"{{{', '.join(f'{json.dumps(k)} = {toml(v)}' for k, v in value.items())}}}"
    return f"[{', '.join(map(toml, value))}]" if isinstance(value, list) else json.dumps(value)


def experiment(folder, arms, name="trial.toml", **fields):
    """The first arm is the baseline, and an arm has no tool unless it says so."""
    usual = {"format": 1, "tasks": [TASK], "repeats": 1, "place": "bare", "synthetic": True}
    arms = arms and {arm: {"tool": "none"} | table for arm, table in arms.items()}
    fields = usual | {"baseline": arms and next(iter(arms)), "arms": arms} | fields
    lines = (f"{field} = {toml(value)}\n" for field, value in fields.items() if value is not None)
    (folder / name).write_text("".join(lines))
    return folder / name


def shell_agent(folder, name, script):
    """An arm whose agent is a script. It finds the test's folder in $OUTSIDE."""
    (own := folder / f"agent-{name}").mkdir(exist_ok=True)
    (own / "reference.patch").write_bytes(REFERENCE.read_bytes())
    (own / "agent.sh").write_text(script)
    command = ["sh", "-e", f"./{own.name}/agent.sh"]
    return {"agent": {"command": command, "files": own.name, "env": {"OUTSIDE": str(folder)}}}


def mortal_tool(folder):
    (folder / "mortal.mjs").write_text(MORTAL)
    command = ["node", "./mortal.mjs", *PRESETS["playwright"].command]
    return {"preset": "playwright", "command": command}


class Model(ScriptedModel):
    """Solves the task and looks at it. `override` may answer in its place."""

    def __init__(self, tool=None, task=TASK, override=lambda turn: None, before=(), catalog=SAMPLE):
        table = tool_of(ToolTable(preset=tool or "none"))
        visit = [PATIENT_OPEN.get(tool, table.open), SNAPSHOT_CALLS[tool]] if table else []
        solver = Solver([Catalog([catalog]).task(task)], visit, table and table.name)

        def script(turn):
            replies = [*before, *solver.replies(turn)] if turn.prompts else []
            return override(turn) or [*replies[len(turn.results) :], Say("Done.")][0]

        super().__init__(script)
        self.tool = tool

    @contextmanager
    def arm(self, agent, **more):
        with self.listening() as url:
            yield {"agent": AGENTS[agent] | {"base_url": url} | more, "tool": self.tool or "none"}

    @property
    def totals(self):
        usages = [usage for _, _, usage in self.served]
        sums = {name: sum(getattr(each, part) for each in usages) for name, part in TOKENS.items()}
        largest = max(each.input for each in usages)
        return sums | {"model_requests": len(usages), "max_context_tokens": largest}

    @property
    def last_results(self):
        return [turn for turn, _, _ in self.served if turn.prompts][-1].results


def by_arm(result, *fields):
    """Of an experiment with one pair."""
    assert len({(run["task"], run["rep"]) for run in result["runs"]}) == 1
    return {run["arm"]: tuple(run[field] for field in fields) for run in result["runs"]}


def files_holding(folder, text):
    pattern = re.compile(re.escape(text.encode()))
    return [
        path for path in folder.rglob("*") if path.is_file() and pattern.search(path.read_bytes())
    ]


def left_running(scratch):
    """Chrome's children hide their environment, but its command names its profile."""
    found = []
    for process in psutil.process_iter():
        try:
            words = [*process.cmdline(), process.environ().get("TMPDIR", "")]
        except psutil.Error:
            continue
        if any(str(scratch) in word for word in words):
            found.append(" ".join(words))
    return found


@pytest.fixture(name="cli")
def cli_with_keys(cli):
    """With dummy keys. Every test also shows that it left nothing running, and no sandbox behind."""
    # Short, since Chrome puts a socket there.
    with tempfile.TemporaryDirectory() as scratch:
        cli.env |= KEYS | {"TMPDIR": scratch}
        yield cli
        cli.close()
        with suppress(AssertionError):
            wait_until(lambda: not left_running(scratch), 30)
        assert not (left := left_running(scratch)), "\n".join(left)
        assert not list(Path(scratch).glob("run-*"))


@pytest.fixture
def devbrowse_fields():
    """The columns of its `runs` table."""
    return set(
        """task part group actions rounds arm rep pair_order status pass verdict relaunches rejudged
        started_at duration_s wall_span_s turns model_requests input_tokens cached_input_tokens
        output_tokens reasoning_output_tokens tool_calls browser_calls browser_turns browser_span_s
        browser_tool_wall_s max_context_tokens files_changed model reasoning_effort codex_version
        chatgpt_version mirasim_cu_version stability""".split()  # noqa: SIM905
    )


def run_pair(cli, agent, a, b, status=0, env=None, **fields):
    with a.arm(agent) as first, b.arm(agent) as second:
        file = experiment(cli.folder, {"a": first, "b": second}, **fields)
        return cli.json("pair", file, status=status, env=env)


def run_alone(cli, arm, status=0, **fields):
    """Returns the row of one arm's only run."""
    file = experiment(cli.folder, {"a": arm}, baseline=None, **fields)
    (row,) = cli.json("run", file, status=status)["runs"]
    return row


def add_a_round(cli):
    (cli.task / "ticket.md").rename(cli.task / "ticket-1.md")
    (cli.task / "ticket-2.md").write_text("Look at it again.\n")


@contextmanager
def playwright_server():
    """Playwright MCP, listening on this machine as a user would have started it."""
    tool = software_of(PRESETS["playwright"], Origin(Path(), (), ()))
    spec, port = bare_spec(Software(()), tool, Tree()), free_port()
    with tempfile.TemporaryDirectory() as home:
        command = fill_placeholders(list(tool.command), {"chrome": spec.chrome, "output": home})
        env = {"HOME": home, "PATH": f"{spec.tool}/node_modules/.bin:{spec.path}"}
        process = psutil.Popen([*command, f"--port={port}"], env=env, stderr=subprocess.PIPE)
        try:
            assert b"Listening" in process.stderr.readline()
            yield SimpleNamespace(
                url=f"http://localhost:{port}/mcp",
                assert_no_browser_is_left=lambda: wait_until(lambda: not process.children(), 10),
            )
        finally:
            for each in [*process.children(recursive=True), process]:
                with suppress(psutil.Error):
                    each.kill()
            process.communicate()
