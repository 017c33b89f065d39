"""The places where the kit's scripts run: a document's two worlds, and a worker."""

import json
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any

from judgefarm_kit.browser.connection import Fields, Session
from judgefarm_kit.browser.console import message_of
from judgefarm_kit.browser.scripts import AGENT
from judgefarm_kit.clock import Clock
from judgefarm_kit.unmet import Runaway


class ScriptError(Exception):
    """A script of the kit's or of a judge's has thrown."""

    def __init__(self, details: Fields) -> None:
        self.kind = details.get("exception", {}).get("className", "")
        super().__init__(message_of(details))


@dataclass(frozen=True)
class World:
    """A JavaScript execution context. Its methods raise `ProtocolError` once it has gone."""

    session: Session
    context: str | None = None

    def evaluate(self, expression: str, *, by_value: bool = True) -> Fields:
        reply = self.session.send(
            "Runtime.evaluate",
            expression=expression,
            returnByValue=by_value,
            awaitPromise=True,
            # A real gesture runs out in wall time, which would let a slow machine refuse a pop-up.
            userGesture=True,
            **({"uniqueContextId": self.context} if self.context else {}),
        )
        if details := reply.get("exceptionDetails"):
            raise ScriptError(details)
        return dict(reply["result"])


class PageWorld(World):
    """The execution context of the page's own scripts."""

    def call(self, method: str, *arguments: object) -> Any:
        """Calls the kit's agent there. Returns None in a document that runs no scripts."""
        call = f"{AGENT}.{method}(...{json.dumps(arguments)})"
        try:
            return self.evaluate(f'typeof {AGENT} === "undefined" ? null : {call}').get("value")
        except ScriptError as error:
            raise broken_clock(f"it throws at the kit: {error}") from error


def broken_clock(observed: str) -> Runaway:
    return Runaway("a page that leaves the browser's built-in functions in order", observed)


@dataclass
class Frame:
    """A frame's present document."""

    clock: Clock
    page_world: PageWorld | None = None
    isolated_world: World | None = None

    def look(self, expression: str) -> Any:
        """Evaluates in the isolated world, with `look/` in scope. Gives None without a document."""
        if self.isolated_world is None:
            return None
        result = self.isolated_world.evaluate(f"answer({self.clock.now}, () => ({expression}))")
        return json.loads(result["value"], object_hook=_revive)


def _revive(fields: Fields) -> object:
    """Restores what JSON has no form for; see `look/answer.js`."""
    if "$number" in fields:
        return float(fields["$number"])
    if "$date" in fields:
        return datetime.fromtimestamp(fields["$date"] / 1000, UTC)
    return fields
