"""Finds Codex's retries in its tracing on standard error. Its events and its log leave most out."""

import re
from datetime import datetime

from judgefarm.agents.retries import Wait

RETRY_TRACING = "codex_core::responses_retry=warn,codex_otel.trace_safe[{attempt}]=info"
TRACED = re.compile(
    r"^(\S+Z) .*(?:codex_core::responses_retry|codex_otel\.trace_safe): (.*)$", re.M
)
STREAM_RETRY = re.compile(r"delay=([\d.]+)(m?)s\b")
REQUEST_RETRY = re.compile(r"duration_ms=(\d+) .*\battempt=[1-9]")


def retries_in(errors: bytearray, number: int) -> list[Wait]:
    """Returns one round's retries: those of a broken stream, and those of a failed request."""
    retries = []
    for stamp, fields in TRACED.findall(errors.decode(errors="replace")):
        at = datetime.fromisoformat(stamp).timestamp()
        if found := STREAM_RETRY.search(fields):
            retries.append(Wait(number, at, at + float(found[1]) / (1000 if found[2] else 1)))
        elif found := REQUEST_RETRY.search(fields):
            began = at - int(found[1]) / 1000
            retries.append(Wait(number, began, began))
    return retries


def tail_without_tracing(errors: bytearray) -> str:
    lines = errors.decode(errors="replace").strip().splitlines()
    return "\n".join([line for line in lines if not TRACED.match(line)][-12:])
