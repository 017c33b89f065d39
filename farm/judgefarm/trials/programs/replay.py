"""Makes fixed calls through an MCP tool: `replay CALLS COMMAND...`."""

import asyncio
import json
import os
import re
import sys
from contextlib import suppress
from pathlib import Path
from subprocess import PIPE

from mcp import ClientSession

from judgefarm.agents.mcp_client import ToolError, connect, text_of
from judgefarm.model.experiment import fill_placeholders
from judgefarm.model.trial import ReplayedCall
from judgefarm.trials.driver import CALLS

LONGEST_LINE = 2**26
EXIT_TIMEOUT_S = 5


async def replay(calls: tuple[ReplayedCall, ...], command: list[str]) -> str | None:
    """Makes the calls in order, and returns what went wrong, if anything did."""
    # The SDK's `stdio_client` would take the tool out of our process group, which is killed whole.
    tool = await asyncio.create_subprocess_exec(
        *command, stdin=PIPE, stdout=PIPE, limit=LONGEST_LINE
    )
    assert tool.stdin and tool.stdout
    output, answers = tool.stdout, list[str]()

    async def read_line() -> bytes | None:
        return await output.readline() or None

    try:
        async with connect(tool.stdin.write, read_line) as session:
            for number, call in enumerate(calls, 1):
                if (problem := await _make(call, session, answers)) and not call.optional:
                    return f"Call {number}, {call.name}: {' '.join(problem.split())}"
    except ToolError as error:
        return f"The tool failed: {error}"
    finally:
        tool.stdin.close()
        with suppress(TimeoutError):
            await asyncio.wait_for(tool.wait(), EXIT_TIMEOUT_S)
    return None


async def _make(call: ReplayedCall, session: ClientSession, answers: list[str]) -> str | None:
    values = {"url": os.environ["URL"]}
    for name, pattern in call.find.items():
        matches = (re.search(fill_placeholders(pattern, values), each) for each in answers[::-1])
        if not (found := next(filter(None, matches), None)):
            return f"no answer so far holds /{pattern}/"
        values[name] = found[1]
    arguments = fill_placeholders(call.arguments, values)
    print(">", call.name, json.dumps(arguments))
    result = await session.call_tool(call.name, arguments)
    answers.append(text_of(result))
    print(answers[-1])
    return (answers[-1] or "it failed") if result.is_error else None


if __name__ == "__main__":
    sys.exit(asyncio.run(replay(CALLS.validate_json(Path(sys.argv[1]).read_bytes()), sys.argv[2:])))
