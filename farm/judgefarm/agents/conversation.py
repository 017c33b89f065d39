"""Has an arm's agent answer prompts in a sandbox, until it is done or must be stopped."""

import asyncio
import time
from collections.abc import Callable
from datetime import UTC, datetime

import psutil

from judgefarm.agents.agent import Agent, json_object
from judgefarm.agents.prepared import PreparedArm
from judgefarm.agents.timeline import Activity, activity_of
from judgefarm.model.experiment import LimitsTable
from judgefarm.model.measures import Measures
from judgefarm.model.run import Price
from judgefarm.model.run_record import Ending
from judgefarm.sandbox.channel import Program, SandboxLost
from judgefarm.sandbox.sandbox import LOGS, Sandbox

POLL_S = 0.5
TOOL_DIED = "tool-died.txt"


class Conversation:
    _agent: Agent
    _sandbox: Sandbox

    def __init__(self, prepared: PreparedArm, limits: LimitsTable, price: Price | None) -> None:
        self.prepared, self.limits, self.price = prepared, limits, price
        self.ending: Ending = "stopped"
        self.cause = ""
        """Why it ended. This may quote the agent, so it is shown and logged, but not recorded."""
        self.started_at = datetime.now(UTC)
        self.span_s = 0.0
        self.cpu_busy: float | None = None
        self._tool_logs: dict[str, bytes] = {}
        self._prompts: list[str] = []
        self._programs: list[Program] = []
        self._durations: list[float] = []
        self._finished = 0

    @property
    def measures(self) -> Measures:
        return self._agent.measures(self._durations, self._finished)

    @property
    def activity(self) -> Activity | None:
        durations = [turn.duration_s for turn in self.measures.turns]
        return activity_of(self._agent.parsed_log(), durations)

    @property
    def spend(self) -> float | None:
        return self.price.cost(self.measures) if self.price else None

    @property
    def logs(self) -> dict[str, bytes]:
        return self._tool_logs | {
            "prompts.txt": "\n\n-----\n\n".join(self._prompts[: len(self._durations)]).encode(),
            "agent-log.jsonl": b"".join(c.rstrip() + b"\n" for c in self._agent.log_files.values()),
            "agent-output.txt": b"".join(each.out for each in self._programs),
            "agent-errors.txt": b"".join(each.err for each in self._programs),
            "cause.txt": self.cause.encode(errors="replace"),
        }

    async def attach(self, sandbox: Sandbox, prompts: list[str], url: str) -> None:
        self._sandbox, self._prompts = sandbox, prompts
        self._agent = self.prepared.agent_in(sandbox)
        await self._agent.prepare(await self.prepared.tool_in(sandbox), url)

    async def run(self, on_spend: Callable[[], None]) -> None:
        """Sends each prompt in turn, and sets `ending`. If cancelled, that stays `stopped`."""
        self.started_at, began = datetime.now(UTC), time.monotonic()
        before = _cpu_seconds()
        try:
            async with asyncio.timeout(self.limits.run_seconds):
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
        await self._check_tool_died()
        await channel.stop()
        await self._agent.read_log()
        logs = await channel.read(LOGS)
        self._tool_logs = {name: log for name, log in logs.items() if log and name != TOOL_DIED}

    async def _round(self, prompt: str, on_spend: Callable[[], None]) -> Ending | None:
        """Runs one round. Returns an ending if the run cannot go on."""
        agent, began = self._agent, time.monotonic()
        self._durations.append(0)
        self._programs.append(program := await agent.start(prompt))
        reading = asyncio.create_task(self._read_output(program))
        try:
            while True:
                await asyncio.wait([reading], timeout=POLL_S)
                self._durations[-1] = time.monotonic() - began
                is_over = reading.done()
                await agent.read_log()
                if await self._check_tool_died():
                    return "tool died"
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

    async def _check_tool_died(self) -> bool:
        note = (await self._sandbox.channel.read(LOGS, skip=["tool.txt"])).get(TOOL_DIED)
        if note:
            self.ending, self.cause = "tool died", f"The tool {note.decode().splitlines()[0]}."
        return bool(note)


def _cpu_seconds() -> tuple[float, float]:
    """Returns the whole machine's busy and idle time so far. What its host takes counts as busy."""
    times = psutil.cpu_times()._asdict()
    busy = ("user", "nice", "system", "irq", "softirq", "steal")
    return sum(times.get(name, 0) for name in busy), times["idle"] + times.get("iowait", 0)
