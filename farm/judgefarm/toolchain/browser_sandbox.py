"""Finds out whether Chrome's own sandbox can start here."""

import os
import re
import subprocess
import tempfile
from functools import cache
from pathlib import Path

PROBE = ("--headless", "--disable-gpu", "--disable-background-networking", "--no-first-run")
PROBE_S = 60


@cache
def why_no_sandbox(browser: Path) -> str | None:
    """Returns why the sandbox cannot start: None if it can, or if Chrome fails in another way."""
    if os.geteuid() == 0:
        return "it does not start for root"
    with tempfile.TemporaryDirectory() as profile:
        command = [str(browser), *PROBE, f"--user-data-dir={profile}", "--dump-dom", "about:blank"]
        try:
            result = subprocess.run(
                command, stdin=subprocess.DEVNULL, capture_output=True, timeout=PROBE_S, check=False
            )
        except (OSError, subprocess.TimeoutExpired):
            return None
    if result.returncode and re.search(rb"(?i)sandbox|namespace|zygote", result.stderr):
        return "this user may not make the namespaces that it needs"
    return None


def sandbox_flags(browser: Path) -> tuple[str, ...]:
    return ("--no-sandbox",) if why_no_sandbox(browser) else ()
