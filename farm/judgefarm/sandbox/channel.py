"""Talks to channel.mjs, a sandbox's only way in: its container has no mount, port or variable."""

import asyncio
import itertools
import json
from base64 import b64decode, b64encode
from collections.abc import AsyncIterator, Collection, Coroutine, Mapping, Sequence
from contextlib import asynccontextmanager, suppress
from pathlib import Path
from typing import Any

from judgefarm.model.errors import SetupError

SCRIPT = Path(__file__).with_suffix(".mjs")
LONGEST_LINE = 2**26
# If a program prints without end, only the last part of its output is kept.
KEPT_OUTPUT = 2**25
TIMEOUT_S = 120

Message = dict[str, Any]


class SandboxLost(SetupError):
    """The container, or the channel on the bare machine, has gone or does not work."""


class SandboxChannel:
    """A connection to channel.mjs inside a sandbox. Paths are relative to `root`."""

    root: str
    node: str

    def __init__(self, process: asyncio.subprocess.Process) -> None:
        self._process = process
        self._ids = map(str, itertools.count())
        self._inboxes: dict[str, asyncio.Queue[Message]] = {}
        self._tasks: set[asyncio.Task[None]] = set()
        self._servers: list[asyncio.Server] = []
        self._lost: Message | None = None

    @classmethod
    @asynccontextmanager
    async def open(cls, node: Sequence[str], uid: int = 0) -> AsyncIterator["SandboxChannel"]:
        """Starts channel.mjs with `node`, the command that runs Node in the sandbox."""
        process = await asyncio.create_subprocess_exec(
            *(*node, "--input-type=module", "--eval", SCRIPT.read_text(), str(uid)),
            stdin=asyncio.subprocess.PIPE,
            stdout=asyncio.subprocess.PIPE,
            stderr=asyncio.subprocess.PIPE,
            limit=LONGEST_LINE,
            # Ctrl-C is for us alone, so that we can still read what the run has spent.
            start_new_session=True,
        )
        channel = cls(process)
        reading = asyncio.create_task(channel._receive())
        try:
            hello = await channel._call("hello")
            channel.root, channel.node = hello["root"], hello["node"]
            yield channel
        finally:
            assert process.stdin
            process.stdin.close()
            for server in channel._servers:
                server.close()
            for task in channel._tasks:
                task.cancel()
            try:
                await asyncio.wait_for(asyncio.wait([reading]), TIMEOUT_S)
            except TimeoutError:
                process.kill()
            await process.communicate()

    async def write(self, files: Mapping[str, bytes]) -> None:
        await self._call("write", files={name: _encode(data) for name, data in files.items()})

    async def read(
        self, folder: str, offsets: Mapping[str, int] | None = None, skip: Collection[str] = ()
    ) -> dict[str, bytes | None]:
        """Returns up to 32 MB of each file from its offset on, or None for a link or a device."""
        id = self._request("read", folder=folder, offsets=offsets or {}, skip=list(skip))
        return {
            each["name"]: b64decode(each["data"]) if "data" in each else None
            for each in (await self._replies(id))[:-1]
        }

    def start(self, command: Sequence[str], env: Mapping[str, str]) -> "Program":
        """Starts a program in the folder `app`."""
        return Program(self, self._request("start", command=command, env=env))

    async def forward(self, host: str, port: int) -> int:
        """Returns a port inside that leads to this address outside: the same one, if it is free."""
        return int(await self._call("listen", to=[host, port]))

    async def expose(self, port: int) -> int:
        """Returns a port on this machine's loopback whose connections reach this one inside."""

        def accept(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
            self._keep(self._relay(self._request("connect", port=port), reader, writer))

        server = await asyncio.start_server(accept, "127.0.0.1", 0)
        self._servers.append(server)
        return int(server.sockets[0].getsockname()[1])

    async def stop(self) -> None:
        """Kills every program, and all the processes that they started."""
        await self._call("stop")

    def send(self, id: str, data: bytes | None) -> None:
        """Sends input to a program or a connection. None closes its input."""
        self._post(id, "end") if data is None else self._post(id, "input", data=_encode(data))

    async def next_message(self, id: str) -> Message:
        message = await self._inboxes[id].get()
        if "error" in message or "result" in message:
            del self._inboxes[id]
        if "error" in message:
            raise SandboxLost(message["error"])
        return message

    def _post(self, id: str, operation: str, **fields: object) -> None:
        if (pipe := self._process.stdin) and not pipe.is_closing():
            pipe.write(json.dumps({"id": id, "operation": operation, **fields}).encode() + b"\n")

    def _request(self, operation: str, **fields: object) -> str:
        self._inboxes[id := next(self._ids)] = asyncio.Queue()
        if self._lost:
            self._inboxes[id].put_nowait(self._lost)
        self._post(id, operation, **fields)
        return id

    async def _replies(self, id: str) -> list[Message]:
        replies: list[Message] = []
        try:
            async with asyncio.timeout(TIMEOUT_S):
                while not replies or "result" not in replies[-1]:
                    replies.append(await self.next_message(id))
        except TimeoutError as error:
            raise SandboxLost(f"The sandbox gave no answer in {TIMEOUT_S} s.") from error
        return replies

    async def _call(self, operation: str, **fields: object) -> Any:
        return (await self._replies(self._request(operation, **fields)))[-1]["result"]

    async def _receive(self) -> None:
        assert self._process.stdout and self._process.stderr
        while (line := await self._process.stdout.readline()).endswith(b"\n"):
            message = json.loads(line)
            if "connect" in message:
                self._inboxes[message["id"]] = asyncio.Queue()
                self._keep(self._connect(message["id"], *message["connect"]))
            elif inbox := self._inboxes.get(message["id"]):
                inbox.put_nowait(message)
        output = (await self._process.stderr.read()).decode(errors="replace").strip()[-500:]
        status = await self._process.wait()
        self._lost = {"error": f"The sandbox ended with status {status}. {output}".strip()}
        for inbox in self._inboxes.values():
            inbox.put_nowait(self._lost)

    def _keep(self, work: Coroutine[None, None, None]) -> None:
        self._tasks.add(task := asyncio.create_task(work))
        task.add_done_callback(self._tasks.discard)

    async def _connect(self, id: str, host: str, port: int) -> None:
        try:
            reader, writer = await asyncio.open_connection(host, port)
        except OSError:
            self.send(id, None)
            return
        await self._relay(id, reader, writer)

    async def _relay(
        self, id: str, reader: asyncio.StreamReader, writer: asyncio.StreamWriter
    ) -> None:
        """Joins a connection on this machine to the one with this id inside the sandbox."""

        async def relay_inwards() -> None:
            with suppress(OSError):
                while data := await reader.read(2**16):
                    self.send(id, data)
            self.send(id, None)

        relaying = asyncio.create_task(relay_inwards())
        try:
            with suppress(OSError, SandboxLost):
                while "result" not in (message := await self.next_message(id)):
                    if "data" in message:
                        writer.write(b64decode(message["data"]))
                    else:
                        writer.write_eof()
        finally:
            relaying.cancel()
            writer.close()


class Program:
    """A program in a sandbox. Its output arrives only while `line` or `wait` is awaited."""

    def __init__(self, channel: SandboxChannel, id: str) -> None:
        self.out, self.err = bytearray(), bytearray()
        self.status: int | None = None
        self._channel, self._id = channel, id
        self._read_to = 0

    @property
    def output_tail(self) -> str:
        return last_lines(self.err or self.out)

    def send(self, data: bytes | None) -> None:
        self._channel.send(self._id, data)

    async def line(self) -> bytes | None:
        """Returns the next line of standard output, or None once the program has ended."""
        while (end := self.out.find(b"\n", self._read_to)) < 0:
            if self.status is not None:
                return None
            await self._receive()
        line, self._read_to = bytes(self.out[self._read_to : end]), end + 1
        return line

    async def wait(self) -> int:
        while self.status is None:
            await self._receive()
        return self.status

    async def _receive(self) -> None:
        message = await self._channel.next_message(self._id)
        if "result" in message:
            self.status = message["result"]
            return
        kept = self.out if message["stream"] == "out" else self.err
        kept.extend(b64decode(message["data"]))
        if len(kept) > 2 * KEPT_OUTPUT:
            dropped = kept.find(b"\n", KEPT_OUTPUT) + 1 or len(kept)
            del kept[:dropped]
            if kept is self.out:
                self._read_to = max(0, self._read_to - dropped)


def _encode(data: bytes) -> str:
    return b64encode(data).decode()


def last_lines(output: bytes | bytearray) -> str:
    """Returns the end of a program's output, for an error message."""
    return "\n".join(output.decode(errors="replace").strip().splitlines()[-12:])
