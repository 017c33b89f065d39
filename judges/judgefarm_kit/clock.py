"""Page time, and how a reply passes it on to the browser."""

import math
import re
import time
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, datetime
from email.utils import formatdate, parsedate_to_datetime

from judgefarm_kit.messages import PENDING, Reply, Request

DAY_MS = 86_400_000
LONGEST_COOKIE_MS = 400 * DAY_MS
MAX_AGE = re.compile(r";\s*max-age\s*=\s*(-?\d{1,18})\s*(?=;|$)", re.IGNORECASE)
EXPIRES = re.compile(r";\s*expires\s*=([^;]*)", re.IGNORECASE)


class Clock:
    """The clock of a case's pages. Times are in milliseconds since the epoch.

    Chrome's cookie jar goes by the machine's date. So each cookie's expiry is moved from page time
    into the machine's future, by `cookie_shift`, and the kit deletes it when page time gets there.
    `page/cookies.js` does the same for the cookies that a script sets.
    """

    def __init__(self, now: int) -> None:
        self.now = now
        self.cookie_shift = (int(time.time()) - now // 1000) * 1000 + DAY_MS
        self.expiries: set[float] = set()
        """The page times at which cookies expire."""
        self._loads: Counter[str] = Counter()
        self._alarms: list[tuple[int, Callable[[], None]]] = []

    def datetime(self) -> datetime:
        return datetime.fromtimestamp(self.now / 1000, UTC)

    def start_over(self, now: int) -> None:
        self.now = now
        self.expiries.clear()
        self._loads.clear()
        self._alarms.clear()

    def call_later(self, ms: int, action: Callable[[], None]) -> None:
        """Sets an alarm for the mock API. Any thread may call this."""
        self._alarms.append((self.now + max(1, ms), action))

    @property
    def alarm_times(self) -> list[int]:
        return [time for time, _ in self._alarms]

    def ring_alarms(self) -> None:
        while due := [alarm for alarm in self._alarms if alarm[0] <= self.now]:
            self._alarms.remove(first := min(due, key=lambda alarm: alarm[0]))
            first[1]()

    def has_expired(self, seconds_in_jar: float) -> bool:
        return seconds_in_jar * 1000 - self.cookie_shift <= self.now

    def stamp(self, request: Request, reply: Reply) -> Reply:
        """Adds `Server-Timing`, from which a new document reads the time and part of its seed."""
        if reply.status == PENDING:
            return reply
        self._loads[request.url] += 1
        timing = f"judgefarm;desc={self.now}-{self._loads[request.url]}"
        date = next(
            (_parse(value) for name, value in reply.headers if name.lower() == "date"), None
        )
        headers = [
            (name, self._shifted(value, date) if name.lower() == "set-cookie" else value)
            for name, value in reply.headers
        ]
        return replace(reply, headers=[("server-timing", timing), *headers])

    def _shifted(self, cookie: str, server_time: int | None) -> str:
        """Shifts a cookie's expiry. A server that sends `Date` means `Expires` by that clock."""
        if age := MAX_AGE.search(cookie):
            life = int(age[1]) * 1000
        elif (expires := EXPIRES.search(cookie)) and (until := _parse(expires[1])) is not None:
            life = until - (server_time or self.now)
        else:
            return cookie
        seconds = 0
        if life > 0:
            expiry = math.ceil((self.now + min(life, LONGEST_COOKIE_MS)) / 1000) * 1000
            self.expiries.add(expiry)
            seconds = (expiry + self.cookie_shift) // 1000
        rest = EXPIRES.sub("", MAX_AGE.sub("", cookie))
        return f"{rest}; Expires={formatdate(seconds, usegmt=True)}"


def _parse(date: str) -> int | None:
    with suppress(ValueError, OverflowError):
        parsed = parsedate_to_datetime(date)
        return round(parsed.replace(tzinfo=parsed.tzinfo or UTC).timestamp() * 1000)
    return None
