"""Runs any command as an arm's agent, which may report its usage in a file."""

from collections.abc import Sequence

from pydantic import ValidationError

from judgefarm.agents.agent import MCP_CONFIG, Agent, LogEvent
from judgefarm.agents.measures import browser_measures, joined, tool_use
from judgefarm.agents.prompts import SERVER
from judgefarm.catalog.problems import explain
from judgefarm.model.experiment import fill_placeholders
from judgefarm.model.measures import Measures, Turn
from judgefarm.model.run import RunCounts, by_name, check_cached, total
from judgefarm.model.text import decode
from judgefarm.model.trial import TRY_AGAIN
from judgefarm.sandbox.channel import Program
from judgefarm.sandbox.sandbox import WORKSPACE

NOT_SUMS = ("max_context_tokens", "model", "reasoning_effort", "by_tool")
# What the providers' own libraries read, and the path that each expects in it.
SDK_URLS = {"OPENAI_BASE_URL": "/v1", "OPENAI_API_BASE": "/v1", "ANTHROPIC_BASE_URL": ""}


class CommandAgent(Agent):
    log_folder = "usage"
    _app_url = ""

    async def prepare(self, tool: Sequence[str] | None, app_url: str) -> None:
        self._app_url = app_url
        if self.access.base_url:
            url = self.env["BASE_URL"] = await self.sandbox.url_inside(self.access.base_url)
            if self.access.is_scripted:
                self.env |= {name: url.rstrip("/") + path for name, path in SDK_URLS.items()}
        if self.table.key_env and self.access.key:
            self.env[self.table.key_env] = self.access.key
        await self.write_mcp_config(tool)
        await self.sandbox.channel.write({f"{self.log_folder}/.keep": b""})

    async def start(self, prompt: str) -> Program:
        root = self.sandbox.root
        await self.sandbox.channel.write({"prompt.md": prompt.encode()})
        values = {
            "workspace": f"{root}/{WORKSPACE}",
            "prompt": prompt,
            "prompt_file": f"{root}/prompt.md",
            "app_url": self._app_url,
            "round": str(self.round + 1),
            "mcp_config": f"{root}/{MCP_CONFIG}",
            "usage_file": f"{root}/{self.log_folder}/{_usage_file(self.round)}",
            "model": self.table.model or "",
            "effort": self.table.effort or "",
        }
        env = self.env | {name.upper(): value for name, value in values.items()}
        values["base_url"] = env.get("BASE_URL", "")
        return self.spawn(fill_placeholders(self.command, values), env, prompt)

    def on_event(self, event: LogEvent) -> None:
        """Ignores the output, which has no known format."""

    def on_exit(self, program: Program) -> None:
        if program.status:
            message = f"The agent exited with {program.status}.\n{program.output_tail}"
            self.failure = "unanswered" if program.status == TRY_AGAIN else "crashed", message
        elif isinstance(usage := self._usage(self.round), str):
            self.failure = "crashed", f"Its usage file cannot be read: {usage}"

    def measures(self, durations: Sequence[float], finished: int) -> Measures:
        read = [self._usage(number) for number in range(len(durations))]
        rounds = [each if isinstance(each, RunCounts) else RunCounts() for each in read]
        turns = [
            Turn(duration_s=round(seconds, 3), **each.model_dump(include=set(Turn.model_fields)))
            for seconds, each in zip(durations, rounds, strict=True)
        ]
        # A round that was cut short may have written nothing. What the others spent still counts.
        if len(rounds) > max(1, finished) and rounds[-1] == RunCounts():
            rounds.pop()
        rounds = rounds or [RunCounts()]
        sums = (name for name in RunCounts.model_fields if name not in NOT_SUMS)
        measures = Measures(
            **{name: total(getattr(each, name) for each in rounds) for name in sums},
            duration_s=total(each.duration_s for each in turns),
            turns=tuple(turns),
            max_context_tokens=max(each.max_context_tokens or 0 for each in rounds) or None,
            model=joined(each.model for each in rounds),
            reasoning_effort=joined(each.reasoning_effort for each in rounds),
            by_tool=by_name(use for each in rounds for use in each.by_tool or ()) or None,
        )
        if (seen := self.browser_calls) is None:
            return measures
        own = (use for use in measures.by_tool or () if not use.name.startswith(f"{SERVER}."))
        uses = by_name([*own, *map(tool_use, seen)]) or None
        return measures.model_copy(update=browser_measures(seen) | {"by_tool": uses})

    async def check(self) -> None:
        script = 'command -v "$0" || ! echo "There is no $0." >&2'
        await self.sandbox.run(["sh", "-c", script, self.command[0]], self.env)

    async def read_log(self) -> None:
        """Reads the usage files whole, since the agent may rewrite them during a round."""
        for name, content in (await self.sandbox.channel.read(self.log_folder)).items():
            if content:
                self.log_files[name] = bytearray(content)

    def _usage(self, number: int) -> RunCounts | str:
        """Returns what a round's usage file holds, or what is wrong with it."""
        content = bytes(self.log_files.get(_usage_file(number), b"{}"))
        try:
            check_cached(counts := RunCounts.model_validate_json(decode(content)))
        except ValidationError as error:
            return explain(error.errors()[0])
        except ValueError as error:
            return f"{error}."
        return counts


def _usage_file(number: int) -> str:
    return f"round-{number + 1}.json"
