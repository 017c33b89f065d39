"""Finds Codex's retries in its tracing on standard error. Its events and its log leave most out."""

import re
from datetime import datetime

from judgefarm.agents.retries import Wait

RETRY_TRACING = "codex_core::responses_retry=warn,codex_otel.trace_safe[{attempt}]=info"
TRACED = re.compile(
    rb"^(\S+Z) .*(?:codex_core::responses_retry|codex_otel\.trace_safe): (.*)\n?", re.M
)
STREAM_RETRY = re.compile(rb"delay=([\d.]+)(m?)s\b")
REQUEST_RETRY = re.compile(rb"duration_ms=(\d+) .*\battempt=[1-9]")


class Retries:
    """The retries so far: those of a broken stream, and those of a failed request."""

    def __init__(self) -> None:
        self.found: list[Wait] = []
        self._read_to: dict[int, int] = {}

    def read(self, errors: bytearray, round: int) -> None:
        """Reads the lines that a round's standard error has gained."""
        start, end = self._read_to.get(round, 0), errors.rfind(b"\n") + 1
        self._read_to[round] = end
        for stamp, fields in TRACED.findall(errors, start, end):
            at = datetime.fromisoformat(stamp.decode()).timestamp()
            if found := STREAM_RETRY.search(fields):
                self.found.append(Wait(round, at, at + float(found[1]) / (1000 if found[2] else 1)))
            elif found := REQUEST_RETRY.search(fields):
                began = at - int(found[1]) / 1000
                self.found.append(Wait(round, began, began))
