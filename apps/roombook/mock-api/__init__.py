"""The mock API of Roombook."""

from starlette.types import Receive, Scope, Send

from .app import app
from .scenarios import SCENARIOS, tables_for
from .state import SCOPE_KEY, Clock, State, Tables

__all__ = ["SCENARIOS", "Backend", "Clock", "create"]


class Backend:
    """An ASGI application with tables of its own."""

    def __init__(self, state: State) -> None:
        self._state = state
        self.data: Tables = state.data

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] in ("http", "websocket"):
            await app({**scope, SCOPE_KEY: self._state}, receive, send)


def create(scenario: str, clock: Clock) -> Backend:
    """Returns a backend that shares nothing with any other."""
    if scenario not in SCENARIOS:
        raise ValueError(f"Unknown scenario {scenario!r}. Use one of: {', '.join(SCENARIOS)}.")
    return Backend(State(scenario, clock, tables_for(scenario, clock.now())))
