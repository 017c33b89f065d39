"""Finds the farm that a command should go through, if any."""

import logging
import os
from typing import TYPE_CHECKING

from judgefarm.dispatch.batch import Runner
from judgefarm.farm.compose import LocalFarm
from judgefarm.store.store import Store

if TYPE_CHECKING:
    from judgefarm.farm.connection import FarmConnection

log = logging.getLogger(__name__)


def connect(url: str, token: str | None = None) -> "FarmConnection":
    # Importing httpx would slow every command that judges on this machine.
    from judgefarm.farm.connection import FarmConnection

    return FarmConnection(url, token or token_for(url))


def token_for(url: str | None) -> str:
    """Returns JUDGEFARM_TOKEN, or else the token of the farm of `up`, if that is the one meant."""
    farm = LocalFarm()
    state = farm.owns(url) if url else farm.state()
    return os.environ.get("JUDGEFARM_TOKEN") or (state.token if state else "")


def find_farm(url: str | None, token: str | None = None) -> "FarmConnection | None":
    """Connects to the farm at `url`, or else to the one that `up` started, if it is running."""
    if url:
        return connect(url, token)
    if not (state := LocalFarm().state()) or not state.is_up:
        return None
    from judgefarm.farm.connection import FarmUnavailable

    connection = connect(state.url, state.token)
    try:
        connection.status()
    except FarmUnavailable as error:
        log.warning("%s Going on without it; `judgefarm up` starts it again.", error)
        connection.close()
        return None
    return connection


def farm_runner(store: Store, connection: "FarmConnection") -> Runner:
    from judgefarm.farm.client import FarmRunner

    local = LocalFarm()
    return FarmRunner(store, connection, local if local.owns(connection.url) else None)
