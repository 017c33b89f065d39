"""What a failure leaves for a person to look at."""

import base64
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path

from playwright.sync_api import Error

from judgefarm_kit.pixels import screenshot
from judgefarm_kit.stage import Stage
from judgefarm_kit.traffic import Exchange

LONGEST_BODY = 300


def save_evidence(folder: Path, stage: Stage, start: int, refused: Sequence[str]) -> None:
    if stage.last_used is None:
        return
    folder.mkdir(parents=True, exist_ok=True)
    with suppress(Error):
        png = base64.b64decode(screenshot(stage.last_used.current))
        (folder / "screenshot.png").write_bytes(png)
    refusals = _log(f"refused, as not the app's own origin: {each}" for each in refused)
    (folder / "console.log").write_bytes(_log(stage.console))
    (folder / "requests.log").write_bytes(request_lines(stage.traffic.log, start) + refusals)


def request_lines(exchanges: Sequence[Exchange], start: int) -> bytes:
    calls = (each for each in exchanges if each.id or each.request.path.startswith("/api/"))
    return _log(_describe(each, start) for each in calls)


def save_traces(folder: Path, stage: Stage) -> None:
    for number, window in enumerate(stage.windows, 1):
        with suppress(Error):
            window.context.tracing.stop(path=folder / f"trace{f'-{number}' * (number > 1)}.zip")


def _log(lines: Iterable[str]) -> bytes:
    return "".join(f"{line}\n" for line in lines).encode(errors="replace")


def _describe(exchange: Exchange, start: int) -> str:
    request, reply = exchange.request, exchange.reply
    outcome = "unanswered" if reply is None else str(reply.status or "network failure")
    body = " ".join(request.body[:LONGEST_BODY].decode(errors="replace").split())
    seconds = (exchange.time - start) / 1000
    return f"{seconds:7.3f} s  {request.method} {request.url} -> {outcome}  {body}".rstrip()
