"""The runs under way, each with its own clock and values. One thread calls all of this."""

import secrets
import time
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import UTC, datetime

from pydantic import TypeAdapter, ValidationError

from judgefarm.model.course import Cost, CourseEntry, Split
from judgefarm.model.errors import JudgefarmError
from judgefarm.model.record import digest_of
from judgefarm.store.course import find_entry, save_entry
from judgefarm.store.store import Store
from judgefarm.trials.course.events import Event, draw

LONGEST_NAME = 60
MOST_RUNS = 2000
KEPT_S = 3600


class CourseError(JudgefarmError):
    def __init__(self, status: int, reason: str) -> None:
        super().__init__(reason)
        self.status = status


@dataclass(frozen=True)
class Entrant:
    name: str
    is_synthetic: bool
    seed: int | None = None
    setup: Mapping[str, str] = field(default_factory=dict)


class CourseRun:
    def __init__(self, entry: CourseEntry, store: Store) -> None:
        self.entry, self.events = entry, draw(entry.seed)
        self._store = store
        self.began = self._last_split = time.monotonic()

    @property
    def number(self) -> int:
        """The number of the event that is due, from 1."""
        return len(self.entry.splits) + 1

    @property
    def event(self) -> Event | None:
        return self.events[self.number - 1] if self.number <= len(self.events) else None

    def answer(self, number: int, sent: Mapping[str, str]) -> None:
        """Records the answer to an event. A second one, as from a double click, changes nothing."""
        if number < self.number:
            return
        if number > self.number or not (event := self.event):
            raise CourseError(409, "That event is not due.")
        before, self._last_split = self._last_split, time.monotonic()
        seconds = round(self._last_split - before, 3)
        split = Split(event=event.name, passed=event.accepts(sent), seconds=seconds)
        splits, events = (*self.entry.splits, split), self.entry.events + split.passed
        self.entry = self.entry.model_copy(update={"splits": splits, "events": events})

    def finish(self) -> None:
        """Stops the clock, and stores the run. A second Finish changes nothing."""
        if self.entry.seconds is not None:
            return
        if self.event:
            raise CourseError(409, "Answer or skip each event first.")
        self._save(seconds=round(time.monotonic() - self.began, 3))

    def report_cost(self, cost: object) -> None:
        """Stores the cost of a finished run. Sending the same cost again changes nothing."""
        if self.entry.seconds is None:
            raise CourseError(409, "A cost is reported after Finish.")
        try:
            dollars = TypeAdapter(Cost).validate_python(cost)
        except ValidationError as error:
            raise CourseError(400, "A cost is a number of dollars, such as 0.02.") from error
        if self.entry.cost not in (None, dollars):
            raise CourseError(409, "This run has a cost already, which cannot be changed.")
        self._save(cost=dollars)

    def _save(self, **fields: float) -> None:
        save_entry(self._store, entry := self.entry.model_copy(update=fields))
        self.entry = entry


class Course:
    def __init__(self, store: Store, entrant: Entrant | None = None) -> None:
        """With an `entrant`, the course serves one run, for that entrant alone."""
        self.store, self.entrant = store, entrant
        self.runs: dict[str, CourseRun] = {}
        """The runs, by the secret in their address, oldest first."""

    def start(self, name: str, *, is_synthetic: bool) -> str:
        if self.entrant and self.runs:
            return next(iter(self.runs))
        entrant = self.entrant or Entrant(_checked(name), is_synthetic)
        if len(self.runs) >= MOST_RUNS:
            oldest = time.monotonic() - KEPT_S
            unfinished = ((t, run) for t, run in self.runs.items() if run.entry.seconds is None)
            self.runs = {token: run for token, run in unfinished if run.began > oldest}
        if len(self.runs) >= MOST_RUNS:
            raise CourseError(503, "The course is full. Try again later.")
        token = secrets.token_urlsafe(16)
        self.runs[token] = CourseRun(_new_entry(_id_of(token), entrant), self.store)
        return token

    def run(self, token: str) -> CourseRun:
        """Returns a run that is under way, or one that finished, on this server or an earlier."""
        if token in self.runs:
            return self.runs[token]
        if not (entry := find_entry(self.store, _id_of(token))):
            reason = "There is no such run. A restart of the server ends those under way."
            raise CourseError(404, reason)
        return CourseRun(entry, self.store)


def _id_of(token: str) -> str:
    """Returns a run's id. The hall publishes it, so it must not give the token away."""
    return digest_of(token.encode(errors="replace"))[:32]


def _new_entry(id: str, entrant: Entrant) -> CourseEntry:
    return CourseEntry(
        id=id,
        name=entrant.name,
        synthetic=entrant.is_synthetic,
        # Within the whole numbers that every reader of JSON keeps exactly.
        seed=secrets.randbits(53) if entrant.seed is None else entrant.seed,
        events=0,
        seconds=None,
        splits=(),
        started_at=datetime.now(UTC),
        setup=dict(entrant.setup),
    )


def _checked(given: str) -> str:
    name = " ".join(given.split())
    if not 0 < len(name) <= LONGEST_NAME or any(unicodedata.category(c) == "Cc" for c in name):
        raise CourseError(400, f"A name has 1 to {LONGEST_NAME} characters, and no control codes.")
    return name
