"""Finds the farm that a command should go through, if any."""

import logging
import os
from typing import TYPE_CHECKING

from judgefarm.dispatch.batch import Runner
from judgefarm.dispatch.farm.local import LocalFarm
from judgefarm.store.store import Store

if TYPE_CHECKING:
    from judgefarm.dispatch.farm.connection import Connection

log = logging.getLogger(__name__)


def connect(url: str, token: str | None = None) -> "Connection":
    # Importing httpx would slow every command that judges on this machine.
    from judgefarm.dispatch.farm.connection import Connection

    return Connection(url, token or token_for(url))


def token_for(url: str | None) -> str:
    """Returns JUDGEFARM_TOKEN, or else the token of the farm of `up`, if that is the one meant."""
    farm = LocalFarm()
    own = farm.owns(url) if url else farm.state()
    return os.environ.get("JUDGEFARM_TOKEN") or (own.token if own else "")


def find_farm(url: str | None) -> "Connection | None":
    """The farm at `url`, or else the one that `up` started, if it runs."""
    if url:
        return connect(url)
    if not (state := LocalFarm().state()) or not state.is_up:
        return None
    from judgefarm.dispatch.farm.connection import Unavailable

    connection = connect(state.url, state.token)
    try:
        connection.status()
    except Unavailable as error:
        log.warning("%s Going on without it; `judgefarm up` starts it again.", error)
        connection.close()
        return None
    return connection


def farm_runner(store: Store, connection: "Connection") -> Runner:
    from judgefarm.dispatch.farm.remote import Farm

    local = LocalFarm()
    return Farm(store, connection, local if local.owns(connection.url) else None)
