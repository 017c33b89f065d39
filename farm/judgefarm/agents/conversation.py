"""Has an arm's agent answer prompts in a sandbox, until it is done or must be stopped."""

import asyncio
import time
from collections.abc import Callable
from datetime import UTC, datetime

import psutil

from judgefarm.agents.agent import Agent
from judgefarm.agents.browser_calls import read_browser_calls
from judgefarm.agents.prepared import PreparedArm
from judgefarm.agents.timeline import Activity
from judgefarm.agents.tools import CALLS, ERRORS, HostedTool
from judgefarm.model.experiment import LimitsTable
from judgefarm.model.json_rows import json_object
from judgefarm.model.measures import Measures
from judgefarm.model.run import Price
from judgefarm.model.run_record import Ending
from judgefarm.sandbox.channel import Program, SandboxLost
from judgefarm.sandbox.sandbox import LOGS, Sandbox

POLL_S = 0.5


class Conversation:
    _agent: Agent
    _sandbox: Sandbox
    _tool: HostedTool | None = None
    _deadline: asyncio.Timeout

    def __init__(self, prepared: PreparedArm, limits: LimitsTable, price: Price | None) -> None:
        self.prepared, self.limits, self.price = prepared, limits, price
        self.ending: Ending = "stopped"
        self.cause = ""
        """Why it ended. This may quote the agent, so it is shown and logged, but not recorded."""
        self.started_at = datetime.now(UTC)
        self.span_s = 0.0
        self.cpu_busy: float | None = None
        self._tool_logs: dict[str, bytes] = {}
        self._calls = b""
        self._prompts: list[str] = []
        self._durations: list[float] = []
        self._finished = 0
        self._given_back_s = 0.0

    @property
    def measures(self) -> Measures:
        return self._agent.measures(self._durations, self._finished)

    @property
    def activity(self) -> Activity | None:
        return self._agent.activity([turn.duration_s for turn in self.measures.turns])

    @property
    def spend(self) -> float | None:
        return self.price.cost(self.measures) if self.price else None

    @property
    def logs(self) -> dict[str, bytes]:
        return self._tool_logs | {
            "prompts.txt": "\n\n-----\n\n".join(self._prompts[: len(self._durations)]).encode(),
            "agent-log.jsonl": b"".join(c.rstrip() + b"\n" for c in self._agent.log_files.values()),
            "agent-output.txt": b"".join(each.out for each in self._agent.programs),
            "agent-errors.txt": b"".join(each.err for each in self._agent.programs),
            "cause.txt": self.cause.encode(errors="replace"),
        }

    async def attach(self, sandbox: Sandbox, prompts: list[str], url: str) -> None:
        self._sandbox, self._prompts = sandbox, prompts
        self._agent = self.prepared.agent_in(sandbox)
        self._tool = await self.prepared.tool_in(sandbox)
        await self._agent.prepare(self._tool.mcp_command if self._tool else None, url)
        await self._agent.write_profile()

    async def run(self, on_spend: Callable[[], None]) -> None:
        """Sends each prompt in turn, and sets `ending`. If cancelled, that stays `stopped`."""
        self.started_at, began = datetime.now(UTC), time.monotonic()
        before = _cpu_seconds()
        try:
            async with asyncio.timeout(self.limits.run_seconds) as self._deadline:
                for number, prompt in enumerate(self._prompts):
                    self._agent.round = number
                    if ending := await self._round(prompt, on_spend):
                        self.ending = ending
                        return
                    self._finished += 1
            self.ending = "finished"
        except TimeoutError:
            self.ending = "time limit"
        except SandboxLost as error:
            self.ending, self.cause = "broke", str(error)
        finally:
            self.span_s = time.monotonic() - began
            busy, idle = (now - then for now, then in zip(_cpu_seconds(), before, strict=True))
            self.cpu_busy = round(busy / (busy + idle), 3) if busy > 0 and idle >= 0 else None

    async def stop(self) -> None:
        """Ends whatever still runs, and reads the logs."""
        channel = self._sandbox.channel
        self._check_tool_died()
        if self._tool:
            await self._tool.release()
        await channel.stop()
        await self._read_logs()
        self._tool_logs = {name: log for name, log in (await channel.read(LOGS)).items() if log}

    async def _round(self, prompt: str, on_spend: Callable[[], None]) -> Ending | None:
        """Runs one round. Returns an ending if the run cannot go on."""
        agent, began = self._agent, time.monotonic()
        self._durations.append(0)
        program = await agent.start(prompt)
        reading = asyncio.create_task(self._read_output(program))
        try:
            while True:
                await asyncio.wait([reading], timeout=POLL_S)
                self._durations[-1] = time.monotonic() - began
                is_over = reading.done()
                await self._read_logs()
                if self._check_tool_died():
                    return "tool died"
                self._extend_deadline()
                if self.limits.run_spend and (self.spend or 0) >= self.limits.run_spend:
                    return "spend limit"
                if is_over:
                    break
                on_spend()
        except asyncio.CancelledError:
            self._durations[-1] = time.monotonic() - began
            raise
        finally:
            if not reading.cancel():
                reading.exception()
        reading.result()
        if program.status is not None:
            agent.on_exit(program)
        if not agent.failure:
            return None
        ending, self.cause = agent.failure[0], agent.failure[1].strip()
        # A CLI reports a prompt that was never answered as it does an API error later in the round.
        is_unanswered = ending == "broke" and not self.measures.turns[-1].model_requests
        return "unanswered" if is_unanswered else ending

    async def _read_output(self, program: Program) -> None:
        """Reads the agent's output. It stops at a rate limit, or the wait would be timed."""
        while (line := await program.line()) is not None:
            self._agent.on_event(json_object(line))
            if self._agent.failure and self._agent.failure[0] in ("rate limit", "tool died"):
                return

    async def _read_logs(self) -> None:
        await self._agent.read_log()
        if not self._tool:
            return
        logs = await self._sandbox.channel.read(LOGS, {CALLS: len(self._calls)}, skip=[ERRORS])
        if (added := logs.get(CALLS) or b"") or self._agent.browser_calls is None:
            self._calls += added
            self._agent.browser_calls = read_browser_calls(self._calls)

    def _extend_deadline(self) -> None:
        """Gives back the time that the provider's failed requests have taken."""
        if (
            self._agent.retries()
            and (when := self._deadline.when())
            and not self._deadline.expired()
        ):
            waited = self.measures.retry_wait_s or 0
            self._deadline.reschedule(when + waited - self._given_back_s)
            self._given_back_s = waited

    def _check_tool_died(self) -> bool:
        if death := self._tool and self._tool.death:
            self.ending, self.cause = "tool died", f"The tool {death}."
        return bool(death)


def _cpu_seconds() -> tuple[float, float]:
    """Returns the whole machine's busy and idle time so far. What its host takes counts as busy."""
    times = psutil.cpu_times()._asdict()
    busy = ("user", "nice", "system", "irq", "softirq", "steal")
    return sum(times.get(name, 0) for name in busy), times["idle"] + times.get("iowait", 0)
