"""Any command as an agent. docs/experiments.md has what it is given, and what it may write."""

from collections.abc import Sequence

from pydantic import ValidationError

from judgefarm.agents.agent import MCP_CONFIG, Agent, LogEvent, Trouble
from judgefarm.agents.measures import joined
from judgefarm.catalog.problems import explain
from judgefarm.model.experiment import fill_placeholders
from judgefarm.model.measures import Measures, RunCounts, Turn
from judgefarm.model.run import by_name, check_cached, total
from judgefarm.model.text import decode
from judgefarm.model.trial import TRY_AGAIN
from judgefarm.sandbox.channel import Program
from judgefarm.sandbox.sandbox import WORKSPACE

NOT_SUMS = ("max_context_tokens", "model", "reasoning_effort", "by_tool")


class CommandAgent(Agent):
    log_folder = "usage"
    _app_url = ""

    async def prepare(self, tool: Sequence[str] | None, app_url: str) -> None:
        self._app_url = app_url
        if self.access.base_url:
            self.env["BASE_URL"] = await self.sandbox.reach(self.access.base_url)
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
            "usage_file": f"{root}/{self.log_folder}/{_file_of(self.round)}",
            "model": self.table.model or "",
            "effort": self.table.effort or "",
        }
        env = self.env | {name.upper(): value for name, value in values.items()}
        return self.ask(fill_placeholders(self.command, values), env, prompt)

    def hear(self, event: LogEvent) -> None:
        """Its output is its own."""

    def ended(self, program: Program) -> None:
        if program.status:
            words = f"The agent exited with {program.status}.\n{program.last_words}"
            self.trouble = Trouble("unanswered" if program.status == TRY_AGAIN else "crash", words)
        elif isinstance(usage := self._usage(self.round), str):
            self.trouble = Trouble("crash", f"Its usage file cannot be read: {usage}")

    def measures(self, clocked: Sequence[float], finished: int) -> Measures:
        read = [self._usage(number) for number in range(len(clocked))]
        rounds = [each if isinstance(each, RunCounts) else RunCounts() for each in read]
        turns = [
            Turn(duration_s=round(seconds, 3), **each.model_dump(include=set(Turn.model_fields)))
            for seconds, each in zip(clocked, rounds, strict=True)
        ]
        # A round that was cut short may have written nothing. What the others spent still counts.
        if len(rounds) > max(1, finished) and rounds[-1] == RunCounts():
            rounds.pop()
        rounds = rounds or [RunCounts()]
        sums = (name for name in RunCounts.model_fields if name not in NOT_SUMS)
        uses = [use for each in rounds for use in each.by_tool or ()]
        return Measures.model_validate(
            {name: total(getattr(each, name) for each in rounds) for name in sums}
            | {
                "duration_s": total(each.duration_s for each in turns),
                "turns": turns,
                "max_context_tokens": max(
                    filter(None, (r.max_context_tokens for r in rounds)), default=None
                ),
                "model": joined(each.model for each in rounds),
                "reasoning_effort": joined(each.reasoning_effort for each in rounds),
                "by_tool": by_name(uses) or None,
            }
        )

    async def try_out(self) -> str | None:
        await self.sandbox.run(
            ["sh", "-c", 'command -v "$0" || ! echo "There is no $0." >&2', self.command[0]],
            self.env,
        )
        return None

    async def read_log(self) -> None:
        """A usage file may be written again and again, as the round goes on."""
        for name, content in (await self.sandbox.channel.read(self.log_folder)).items():
            if content:
                self.files[name] = bytearray(content)

    def _usage(self, number: int) -> RunCounts | str:
        """Or what is wrong with it."""
        try:
            counts = RunCounts.model_validate_json(
                decode(bytes(self.files.get(_file_of(number), b"{}")))
            )
            check_cached(counts)
        except ValidationError as error:
            return explain(error.errors()[0])
        except ValueError as error:
            return f"{error}."
        return counts


def _file_of(number: int) -> str:
    return f"round-{number + 1}.json"
