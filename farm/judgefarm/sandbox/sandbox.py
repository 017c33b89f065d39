"""A sandbox: one run's own folder, programs and ports, in a container or on this machine."""

import asyncio
import re
from collections.abc import AsyncIterator, Mapping, Sequence
from contextlib import asynccontextmanager, suppress
from ipaddress import ip_address
from urllib.parse import urlsplit

from judgefarm.model.errors import SetupError
from judgefarm.sandbox.channel import TIMEOUT_S, SandboxChannel
from judgefarm.sandbox.specs import AGENT_UID, SandboxSpec
from judgefarm.toolchain.managers import QUIET

WORKSPACE, LOGS, BIN = "app", "logs", "bin"
GIT_CONFIG = b"[user]\nname = Developer\nemail = developer@example.com\n"


class Sandbox:
    def __init__(self, channel: SandboxChannel, spec: SandboxSpec) -> None:
        self.channel, self.spec = channel, spec
        self.root = channel.root
        self.env = QUIET | {
            "HOME": f"{self.root}/home",
            "TMPDIR": f"{self.root}/tmp",
            "PATH": spec.path,
            "SHELL": "/bin/bash",
            "LANG": "C.UTF-8",
            "CHROME_PATH": spec.chrome,
            "RUN_FOLDER": self.root,
        }

    @classmethod
    @asynccontextmanager
    async def open(cls, spec: SandboxSpec) -> AsyncIterator["Sandbox"]:
        async with SandboxChannel.open(spec.node, AGENT_UID if spec.image else 0) as channel:
            empty = {f"{folder}/.keep": b"" for folder in ("tmp", "output", LOGS)}
            await channel.write({"home/.gitconfig": GIT_CONFIG, **empty})
            yield cls(channel, spec)

    def env_with(self, installed: str, env: Mapping[str, str]) -> dict[str, str]:
        """Returns the environment for a program that is installed in the folder `installed`."""
        return self.env | {"PATH": f"{installed}/node_modules/.bin:{self.spec.path}"} | dict(env)

    async def run(self, command: Sequence[str], env: Mapping[str, str] | None = None) -> str:
        program = self.channel.start(command, env or self.env)
        program.send(None)
        with suppress(TimeoutError):
            if await asyncio.wait_for(program.wait(), TIMEOUT_S) == 0:
                return program.out.decode(errors="replace").strip()
        raise SetupError(f"`{command[0]}` failed in the sandbox:\n{program.output_tail}")

    async def url_inside(self, url: str) -> str:
        """Returns the URL by which programs in the sandbox reach `url`, forwarding if needed."""
        parts = urlsplit(url)
        if not (host := parts.hostname) or not is_loopback(host) or not self.spec.image:
            return url
        port = await self.channel.forward(
            host, parts.port or (443 if parts.scheme == "https" else 80)
        )
        login = parts.netloc[: parts.netloc.rfind("@") + 1]
        name = host if host == "localhost" else "127.0.0.1"
        return parts._replace(netloc=f"{login}{name}:{port}").geturl()

    async def url_on_both_sides(self, url: str) -> str:
        """Takes the URL of a server in the sandbox, and returns one that also works outside it."""
        parts = urlsplit(url)
        if not self.spec.image or not parts.port:
            return url
        port = await self.channel.expose(parts.port)
        return await self.url_inside(parts._replace(netloc=f"localhost:{port}").geturl())

    async def start_server(self, command: Sequence[str], name: str, ready: str) -> str:
        """Starts a program, waits for a line that matches `ready`, and returns its group 1."""
        program = self.channel.start(command, self.env)
        with suppress(TimeoutError):
            async with asyncio.timeout(TIMEOUT_S):
                while (line := await program.line()) is not None:
                    if found := re.match(ready, line.decode(errors="replace")):
                        return found[1]
        raise SetupError(f"The {name} did not start:\n{program.output_tail}")


def is_loopback(host: str) -> bool:
    with suppress(ValueError):
        return ip_address(host).is_loopback
    return host == "localhost"
