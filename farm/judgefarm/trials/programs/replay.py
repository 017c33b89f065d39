"""Makes fixed calls through a browser tool, and times them: `replay CALLS KIND COMMAND...`."""

import asyncio
import json
import os
import re
import shlex
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from contextlib import asynccontextmanager, suppress
from pathlib import Path
from subprocess import DEVNULL, PIPE

from judgefarm.agents.mcp_client import ToolError, connect, text_of
from judgefarm.model.experiment import BrowserCall, fill_placeholders
from judgefarm.model.trial import CALL_SECONDS, RESULT_FILE, ReplayedCall
from judgefarm.trials.driver import CALLS

LONGEST_LINE = 2**26
EXIT_TIMEOUT_S = 5

Tool = Callable[[BrowserCall], Awaitable[tuple[str, bool]]]
"""Makes a call, and returns its answer and whether it failed."""


@asynccontextmanager
async def mcp_server(command: Sequence[str]) -> AsyncIterator[Tool]:
    # The SDK's `stdio_client` would take the tool out of our process group, which is killed whole.
    server = await asyncio.create_subprocess_exec(
        *command, stdin=PIPE, stdout=PIPE, limit=LONGEST_LINE
    )
    assert server.stdin and server.stdout
    output = server.stdout

    async def read_line() -> bytes | None:
        return await output.readline() or None

    async def make(call: BrowserCall) -> tuple[str, bool]:
        result = await session.call_tool(call.name, call.arguments)
        return text_of(result), bool(result.is_error)

    try:
        async with connect(server.stdin.write, read_line) as session:
            yield make
    finally:
        server.stdin.close()
        with suppress(TimeoutError):
            await asyncio.wait_for(server.wait(), EXIT_TIMEOUT_S)


@asynccontextmanager
async def command_tool(command: Sequence[str]) -> AsyncIterator[Tool]:
    async def make(call: BrowserCall) -> tuple[str, bool]:
        # A daemon that the command starts would keep a pipe open.
        with tempfile.TemporaryFile("w+", errors="replace") as output:
            process = await asyncio.create_subprocess_exec(
                *command, call.name, *call.args, stdin=DEVNULL, stdout=output, stderr=output
            )
            failed = bool(await process.wait())
            output.seek(0)
            return output.read(), failed

    yield make


KINDS = {"mcp": mcp_server, "command": command_tool}


class Replay:
    def __init__(self) -> None:
        self.seconds: dict[str, float] = defaultdict(float)
        """The time so far in the calls of each name."""
        self._answers: list[str] = []

    async def run(
        self, calls: Sequence[ReplayedCall], kind: str, command: Sequence[str]
    ) -> str | None:
        """Makes the calls in order, and returns what went wrong, if anything did."""
        try:
            async with KINDS[kind](command) as tool:
                for number, call in enumerate(calls, 1):
                    if (problem := await self._make(call, tool)) and not call.optional:
                        return f"Call {number}, {call.name}: {' '.join(problem.split())}"
        except ToolError as error:
            return f"The tool failed: {error}"
        return None

    async def _make(self, call: ReplayedCall, tool: Tool) -> str | None:
        values = {"url": os.environ["URL"]}
        for name, pattern in call.find.items():
            filled = fill_placeholders(pattern, values)
            matches = (re.search(filled, each) for each in reversed(self._answers))
            if not (found := next(filter(None, matches), None)):
                return f"no answer so far holds /{pattern}/"
            values[name] = found[1]
        made = call.filled(values)
        print(">", made.name, shlex.join(made.args) or json.dumps(made.arguments))
        began = time.perf_counter()
        answer, failed = await tool(made)
        self.seconds[call.name] += time.perf_counter() - began
        self._answers.append(answer)
        print(answer)
        return (answer or "it failed") if failed else None


def main(file: str, kind: str, *command: str) -> str | None:
    replay = Replay()
    problem = asyncio.run(replay.run(CALLS.validate_json(Path(file).read_bytes()), kind, command))
    Path(os.environ["OUTPUT"], RESULT_FILE).write_text(json.dumps({CALL_SECONDS: replay.seconds}))
    return problem


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
