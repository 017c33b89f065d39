"""Starts Chrome within its own sandbox, where that can start."""

import os
import re
import subprocess
import tempfile
from collections.abc import Callable
from functools import cache
from pathlib import Path

from judgefarm.toolchain.netlink import without_netlink

PROBE = ("--headless", "--disable-gpu", "--disable-background-networking", "--no-first-run")
PROBE_S = 60


def why_no_sandbox(browser: Path) -> str | None:
    """Returns why the sandbox cannot start: None if it can, or if Chrome fails in another way."""
    if os.geteuid() == 0:
        return "it does not start for root"
    if _sandbox_starts(browser, is_filtered=True) or _sandbox_starts(browser, is_filtered=False):
        return None
    return "this user may not make the namespaces that it needs"


def sandbox_flags(browser: Path) -> tuple[str, ...]:
    return ("--no-sandbox",) if why_no_sandbox(browser) else ()


def start_browser(
    browser: Path, start: Callable[[], subprocess.Popen[bytes]]
) -> subprocess.Popen[bytes]:
    """Calls `start`, and hides changes of the network from the browser that it starts."""
    # A sandbox that needs its setuid helper cannot start under the filter, and matters more.
    needs_setuid = not why_no_sandbox(browser) and not _sandbox_starts(browser, is_filtered=True)
    return start() if needs_setuid else without_netlink(start)


@cache
def _sandbox_starts(browser: Path, *, is_filtered: bool) -> bool:
    with tempfile.TemporaryDirectory() as profile:
        command = [str(browser), *PROBE, f"--user-data-dir={profile}", "--dump-dom", "about:blank"]

        def probe() -> subprocess.CompletedProcess[bytes]:
            return subprocess.run(command, input=b"", capture_output=True, timeout=PROBE_S)

        try:
            result = without_netlink(probe) if is_filtered else probe()
        except (OSError, subprocess.TimeoutExpired):
            return True
    return not (result.returncode and re.search(rb"(?i)sandbox|namespace|zygote", result.stderr))
