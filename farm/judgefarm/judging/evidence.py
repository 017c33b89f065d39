"""What a failure leaves for a person to look at."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from judgefarm_kit.browser.connection import BrowserLost, ProtocolError
from judgefarm_kit.browser.tab import Tab
from judgefarm_kit.messages import PENDING
from judgefarm_kit.stage import Stage
from judgefarm_kit.traffic import Exchange
from judgefarm_kit.unmet import Runaway

LONGEST_BODY = 300
RUNAWAY_S = 1.5


def save_evidence(
    folder: Path, stage: Stage, start: int, refused: Sequence[str], is_hurried: bool
) -> None:
    if stage.last_used is None:
        return
    folder.mkdir(parents=True, exist_ok=True)
    if stage.last_used.tabs and (png := _screenshot(stage.last_used.current, is_hurried)):
        (folder / "screenshot.png").write_bytes(png)
    refusals = _log(f"refused, as not the app's own origin: {each}" for each in refused)
    (folder / "console.log").write_bytes(_log(stage.console))
    (folder / "requests.log").write_bytes(request_lines(stage.traffic.log, start) + refusals)


def request_lines(exchanges: Sequence[Exchange], start: int) -> bytes:
    return _log(_describe(each, start) for each in filter(is_call, exchanges))


def is_call(exchange: Exchange) -> bool:
    """Returns whether a script or a form made the request, and not the loading of a page."""
    return bool(exchange.id) or exchange.request.path.startswith("/api/")


def outcome_of(exchange: Exchange) -> str:
    reply = exchange.reply
    return (
        "unanswered"
        if reply is None or reply.status == PENDING
        else str(reply.status or "network failure")
    )


def body_of(exchange: Exchange) -> str:
    return " ".join(exchange.request.body[:LONGEST_BODY].decode(errors="replace").split())


def _screenshot(tab: Tab, is_hurried: bool) -> bytes | None:
    """Takes a screenshot. A runaway page is stopped first, and gets only a moment to paint."""
    connection = tab.session.connection
    failure = connection.failure
    if isinstance(failure, Runaway) or (is_hurried and not failure):
        connection.failure = None
        tab.stop_scripts()
    try:
        return tab.screenshot(RUNAWAY_S if failure or is_hurried else None)
    except (BrowserLost, ProtocolError, Runaway):
        return None
    finally:
        connection.failure = failure or connection.failure


def _log(lines: Iterable[str]) -> bytes:
    return "".join(f"{line}\n" for line in lines).encode(errors="replace")


def _describe(exchange: Exchange, start: int) -> str:
    request, seconds = exchange.request, (exchange.time - start) / 1000
    outcome = f"{outcome_of(exchange)}  {body_of(exchange)}"
    return f"{seconds:7.3f} s  {request.method} {request.url} -> {outcome}".rstrip()
