"""An arm's agent answering prompts in a sandbox, until it is done or must be stopped."""

import asyncio
import time
from collections.abc import Callable
from datetime import UTC, datetime

from judgefarm.agents.agent import Agent, Trouble
from judgefarm.agents.prepared import PreparedArm
from judgefarm.agents.rpc import json_object
from judgefarm.model.experiment import LimitsTable
from judgefarm.model.measures import Measures
from judgefarm.model.run import Price
from judgefarm.model.run_record import Ending
from judgefarm.sandbox.channel import Program, SandboxLost
from judgefarm.sandbox.sandbox import LOGS, Sandbox

POLL_S = 0.5
DEATH = "tool-died.txt"


class Conversation:
    _agent: Agent
    _sandbox: Sandbox

    def __init__(self, prepared: PreparedArm, limits: LimitsTable, price: Price | None) -> None:
        self.prepared, self.limits, self.price = prepared, limits, price
        self.ending: Ending = "stopped"
        self.cause = ""
        """It may quote the agent, so it is shown and logged, but is no part of a row."""
        self.started_at = datetime.now(UTC)
        self.span_s = 0.0
        self._tool_logs: dict[str, bytes] = {}
        self._prompts: list[str] = []
        self._programs: list[Program] = []
        self._clocked: list[float] = []
        self._finished = 0

    @property
    def measures(self) -> Measures:
        return self._agent.measures(self._clocked, self._finished)

    @property
    def spend(self) -> float | None:
        return self.price.cost(self.measures) if self.price else None

    @property
    def logs(self) -> dict[str, bytes]:
        return self._tool_logs | {
            "prompts.txt": "\n\n-----\n\n".join(self._prompts[: len(self._clocked)]).encode(),
            "agent-log.jsonl": b"".join(c.rstrip() + b"\n" for c in self._agent.files.values()),
            "agent-output.txt": b"".join(each.out for each in self._programs),
            "agent-errors.txt": b"".join(each.err for each in self._programs),
            "cause.txt": self.cause.encode(errors="replace"),
        }

    async def enter(self, sandbox: Sandbox, prompts: list[str], url: str) -> None:
        self._sandbox, self._prompts = sandbox, prompts
        self._agent = self.prepared.agent_in(sandbox)
        await self._agent.prepare(await self.prepared.tool_in(sandbox), url)

    async def go(self, on_spend: Callable[[], None]) -> None:
        """If it is cancelled, it has the ending `stopped`."""
        self.started_at, began = datetime.now(UTC), time.monotonic()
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

    async def stop(self) -> None:
        """End whatever still runs, and read its logs."""
        channel = self._sandbox.channel
        await self._note_death()
        await channel.stop()
        await self._agent.read_log()
        self._tool_logs = {n: c for n, c in (await channel.read(LOGS)).items() if c and n != DEATH}

    async def _round(self, prompt: str, on_spend: Callable[[], None]) -> Ending | None:
        """Gives an ending if the run ends with it."""
        agent, began = self._agent, time.monotonic()
        self._clocked.append(0)
        self._programs.append(program := await agent.start(prompt))
        listening = asyncio.create_task(self._listen(program))
        try:
            while True:
                await asyncio.wait([listening], timeout=POLL_S)
                self._clocked[-1] = time.monotonic() - began
                is_over = listening.done()
                await agent.read_log()
                if await self._note_death():
                    return "tool died"
                if self.limits.run_spend and (self.spend or 0) >= self.limits.run_spend:
                    return "spend limit"
                if is_over:
                    break
                on_spend()
        except asyncio.CancelledError:
            self._clocked[-1] = time.monotonic() - began
            raise
        finally:
            if not listening.cancel():
                listening.exception()
        listening.result()
        if program.status is not None:
            agent.ended(program)
        return self._ending_of(agent.trouble) if agent.trouble else None

    async def _listen(self, program: Program) -> None:
        """An agent that waited out a rate limit would be timed with the wait."""
        while (line := await program.line()) is not None:
            self._agent.hear(json_object(line))
            if self._agent.trouble and self._agent.trouble.kind in ("rate limit", "tool"):
                return

    async def _note_death(self) -> bool:
        how = (await self._sandbox.channel.read(LOGS, skip=["tool.txt"])).get(DEATH)
        if how:
            self.ending, self.cause = "tool died", f"The tool {how.decode().splitlines()[0]}."
        return bool(how)

    def _ending_of(self, trouble: Trouble) -> Ending:
        """An exit status does not tell a prompt that was never answered from a later break."""
        self.cause = trouble.words.strip()
        is_unanswered = self.prepared.arm.agent.cli and not self.measures.turns[-1].model_requests
        match trouble.kind:
            case "context":
                return "context limit"
            case "tool":
                return "tool died"
            case "crash":
                return "crashed"
            case "api":
                return "unanswered" if is_unanswered else "broke"
            case kind:
                return kind
