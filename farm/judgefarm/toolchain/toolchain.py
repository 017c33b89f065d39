"""The programs that a batch runs on, and the environment that they amount to."""

import logging
import platform
from contextlib import suppress
from importlib.metadata import version
from pathlib import Path

from judgefarm.model.errors import SetupError
from judgefarm.model.record import Record
from judgefarm.model.verdict import Environment
from judgefarm.toolchain.browser import find_browser
from judgefarm.toolchain.image import image_name
from judgefarm.toolchain.node import NODE, node_version

log = logging.getLogger(__name__)


class Toolchain(Record):
    environment: Environment
    node: Path
    browser: Path | None
    headed: bool
    problem: str | None
    """Why nothing can be judged, which makes every case that needs a slot an `error`."""


def find_toolchain(*, cold: bool = False, headed: bool = False, quiet: bool = False) -> Toolchain:
    browser = problem = None
    node = "none"
    try:
        node = node_version()
        browser = find_browser(headed=headed)
        if browser.note and not quiet:
            log.info("Using %s, since %s.", browser.build, browser.note)
    except SetupError as error:
        problem = str(error)
    environment = Environment(
        browser=browser.build + (" (headed)" if headed else "") if browser else "none",
        node=node,
        playwright=version("playwright"),
        system=_system(),
        architecture=platform.machine(),
        image=image_name(),
        mode="cold" if cold else "warm",
    )
    return Toolchain(
        environment=environment,
        node=NODE,
        browser=browser.path if browser else None,
        headed=headed,
        problem=problem,
    )


def _system() -> str:
    with suppress(OSError):
        release = platform.freedesktop_os_release()
        return f"{release['ID']} {release.get('VERSION_ID', '')}".strip()
    return f"{platform.system()} {platform.mac_ver()[0]}".strip()
