"""Makes fixed calls through an MCP tool: `replay CALLS COMMAND...`."""

import asyncio
import json
import os
import re
import sys
from contextlib import suppress
from pathlib import Path

from pydantic import TypeAdapter

from judgefarm.agents.rpc import Rpc, Unanswered, greet_tool, text_of
from judgefarm.model.experiment import fill_placeholders
from judgefarm.model.trial import ReplayedCall

CALLS = TypeAdapter(tuple[ReplayedCall, ...])
LONGEST_LINE = 2**26
PARTING_S = 5


class Tool:
    def __init__(self, process: asyncio.subprocess.Process) -> None:
        assert process.stdin and process.stdout
        self._input, self._output = process.stdin, process.stdout

    def send(self, data: bytes) -> None:
        self._input.write(data)

    async def line(self) -> bytes | None:
        return await self._output.readline() or None

    def close(self) -> None:
        self._input.close()


async def replay(calls: tuple[ReplayedCall, ...], command: list[str]) -> str | None:
    """Gives what went wrong."""
    pipe = asyncio.subprocess.PIPE
    process = await asyncio.create_subprocess_exec(
        *command, stdin=pipe, stdout=pipe, limit=LONGEST_LINE
    )
    rpc = Rpc(tool := Tool(process))
    answers: list[str] = []
    try:
        await greet_tool(rpc)
        for number, call in enumerate(calls, 1):
            if (problem := await _make(call, rpc, answers)) and not call.optional:
                return f"Call {number}, {call.name}: {' '.join(problem.split())}"
    except Unanswered as error:
        return f"The tool failed: {error}"
    finally:
        tool.close()
        with suppress(TimeoutError):
            await asyncio.wait_for(process.wait(), PARTING_S)
    return None


async def _make(call: ReplayedCall, rpc: Rpc, answers: list[str]) -> str | None:
    values = {"url": os.environ["URL"]}
    for name, pattern in call.find.items():
        matches = (
            re.search(fill_placeholders(pattern, values), answer) for answer in reversed(answers)
        )
        if not (found := next(filter(None, matches), None)):
            return f"no answer so far holds /{pattern}/"
        values[name] = found[1]
    arguments = fill_placeholders(call.arguments, values)
    print(">", call.name, json.dumps(arguments))
    result = await rpc.ask("tools/call", name=call.name, arguments=arguments)
    answers.append(text_of(result))
    print(answers[-1])
    return (answers[-1] or "it failed") if result.get("isError") else None


if __name__ == "__main__":
    sys.exit(asyncio.run(replay(CALLS.validate_json(Path(sys.argv[1]).read_bytes()), sys.argv[2:])))
