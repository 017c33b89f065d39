"""The workspace that an agent edits: its dev server, its mock API, and the files that it leaves."""

import socket
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from datetime import timedelta
from pathlib import Path
from typing import Any

import uvicorn

from judgefarm.candidates.workspaces import git_ignored
from judgefarm.catalog.tasks import TaskFolder
from judgefarm.judging.loading import loaded_apart
from judgefarm.judging.mock_api import WallClock, create_backend
from judgefarm.model.errors import SetupError
from judgefarm.model.tree import IGNORED_NAMES
from judgefarm.model.vite import own_build
from judgefarm.sandbox.layers import layout_script
from judgefarm.sandbox.sandbox import WORKSPACE, Sandbox
from judgefarm.toolchain.commands import SETTINGS

CHECK_IN = (
    "git init --quiet --initial-branch=main; git add --all --force\n"
    'git commit --quiet --message="Initial commit"; echo node_modules >>.git/info/exclude\n'
    'cp -RP "$0"/. .; git checkout --quiet .'
)
LIST_FOLDERS = ("find", ".", "-name", "node_modules", "-prune", "-o", "-type", "d", "-print0")
DEV_SERVER_PORT = 5173
READY = "listening (.+)"


def dev_server(task: TaskFolder, port: int, api_port: int | None, scratch: str) -> list[str]:
    """Returns the script that runs the task's app, with arguments. It prints `listening PORT`."""
    commands = task.app.file.commands
    script = "commands.mjs" if commands else "serve.mjs"
    own = [commands.dev_command] if commands else [f"{scratch}/vite", vite_options(task)]
    return [str(Path(__file__).with_name(script)), str(port), str(api_port or ""), *own]


def vite_options(task: TaskFolder) -> str:
    """Returns what `serve.mjs` needs of the app's own `vite build`, as JSON."""
    build = own_build(task.configuration)
    build = build.model_copy(update={"env": build.env | task.app.file.env})
    return build.model_dump_json(include={"root", "config", "base", "env"}, exclude_none=True)


@contextmanager
def serve_mock_api(
    task: TaskFolder,
    scenario: str,
    scratch: Path,
    shift: timedelta = timedelta(),
    wrap: Callable[[Any], Any] = lambda backend: backend,
) -> Iterator[int | None]:
    """Serves the app's mock API with fresh data, and yields its port, or None if it has none.

    `shift` moves its clock, and `wrap` puts another ASGI app in front of it.
    """
    if task.app.mock_api is None:
        yield None
        return
    with loaded_apart(task.app.mock_api, scratch) as package:
        app = wrap(create_backend(package, scenario, WallClock(shift)))
        config = uvicorn.Config(app, lifespan="off", interface="asgi3", log_level="warning")
        server = uvicorn.Server(config)
        listener = socket.create_server(("127.0.0.1", 0))
        threading.Thread(target=server.run, args=([listener],), daemon=True).start()
        try:
            yield listener.getsockname()[1]
        finally:
            server.should_exit = True


async def start_workspace(sandbox: Sandbox, task: TaskFolder, api_port: int | None) -> str:
    """Checks the task's base out, starts its dev server, and returns the app's address."""
    if task.app.file.commands:
        sandbox.env |= SETTINGS
    sandbox.env |= task.app.file.env
    if api_port:
        sandbox.env["API_URL"] = await sandbox.url_inside(f"http://127.0.0.1:{api_port}")
        api_port = int(sandbox.env["API_URL"].rpartition(":")[2])
    port = DEV_SERVER_PORT if sandbox.spec.image else 0
    script, *arguments = dev_server(task, port, api_port, sandbox.root)
    files = task.base.under(WORKSPACE).files
    await sandbox.channel.write({**files, "dev-server.mjs": Path(script).read_bytes()})
    check_in = layout_script(task.app.layout) + CHECK_IN
    await sandbox.run(["sh", "-ec", check_in, sandbox.spec.installed])
    command = ["node", f"{sandbox.root}/dev-server.mjs", *arguments]
    return f"http://localhost:{await sandbox.start_server(command, 'dev server', READY)}/"


async def read_workspace(sandbox: Sandbox, task: TaskFolder) -> dict[str, bytes | None]:
    """Returns the workspace's files, without a command app's build output, which can be huge."""
    built: set[str] = set()
    if task.app.file.commands:
        with suppress(SetupError):
            folders = (await sandbox.run(LIST_FOLDERS)).split("\0")
            of_base = {str(each) for path in task.base.files for each in Path(path).parents}
            new = {name.removeprefix("./") for name in folders} - of_base - {""}
            built = git_ignored(task.base, [f"{name}/" for name in new])
    skipped = [*IGNORED_NAMES, *(f"./{name[:-1]}" for name in built)]
    return await sandbox.channel.read(WORKSPACE, skip=skipped)
