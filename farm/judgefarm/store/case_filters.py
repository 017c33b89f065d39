"""Selects and counts a batch's cases."""

from dataclasses import asdict, dataclass
from typing import NamedTuple

from sqlalchemy import ColumnElement, and_, case, func, select, true

from judgefarm.model.batch import TESTS_OF_JUDGES, Part
from judgefarm.store.schema import attempts, batches, cases
from judgefarm.store.store import Store

IS_JUDGED = cases.c.outcome.in_(("pass", "fail"))
OUTCOMES: dict[str, ColumnElement[bool]] = {
    "all": true(),
    "judged": IS_JUDGED,
    **{name: cases.c.outcome == name for name in ("pass", "fail", "error", "unstable")},
    "waiting": cases.c.outcome.is_(None),
    "differs": IS_JUDGED & cases.c.differs.is_(True),
}


def field(path: str) -> ColumnElement[str]:
    return func.json_extract(cases.c.record, f"$.{path}")


_FIRST_COMMAND = select(batches.c.command).where(batches.c.id == field("before.batch"))
PART = case(
    (field("labels.experiment").is_not(None), "runs"),
    (field("expected").is_not(None), "variants"),
    # A rejudge of format 1 did not keep what was expected.
    (_FIRST_COMMAND.correlate(cases).scalar_subquery().in_(TESTS_OF_JUDGES), "variants"),
    else_="predictions",
)
_FIRST_FAILED = select(attempts.c.first_failed).where(attempts.c.id == cases.c.attempt)
_COLUMNS = {
    "task": cases.c.task,
    "at": _FIRST_FAILED.correlate(cases).scalar_subquery(),
    "part": PART,
    "driver": field("trial.driver"),
    "condition": field("trial.condition"),
}


@dataclass(frozen=True)
class CaseFilter:
    """What a case must have. An empty field allows anything."""

    task: str = ""
    at: str = ""
    """Its first failed checkpoint."""
    part: str = ""
    driver: str = ""
    condition: str = ""

    @property
    def given(self) -> dict[str, str]:
        return {name: value for name, value in asdict(self).items() if value}

    def within(self, batch: str) -> ColumnElement[bool]:
        return and_(cases.c.batch == batch, *(_COLUMNS[n] == v for n, v in self.given.items()))


ANY_CASE = CaseFilter()


def count_cases(store: Store, batch: str, chosen: CaseFilter = ANY_CASE) -> dict[str, int]:
    """Returns how many of the chosen cases have each of `OUTCOMES`."""
    counts = (func.count().filter(test).label(name) for name, test in OUTCOMES.items())
    with store.transaction() as connection:
        query = select(*counts).where(chosen.within(batch))
        return dict(connection.execute(query).mappings().one())


def positions_of(
    store: Store, batch: str, chosen: CaseFilter, outcome: str, start: int, most: int
) -> list[int]:
    """Returns one page of the chosen cases that have one of `OUTCOMES`."""
    matching = select(cases.c.position).where(chosen.within(batch), OUTCOMES[outcome])
    with store.transaction() as connection:
        return list(
            connection.scalars(matching.order_by(cases.c.position).offset(start).limit(most))
        )


class CaseBrief(NamedTuple):
    position: int
    task: str
    name: str
    outcome: str | None
    differs: bool


def briefs_of(store: Store, batch: str, start: int, most: int) -> list[CaseBrief]:
    """Returns one page of a batch's cases, in a tenth of the time that their records would take."""
    columns = cases.c.position, cases.c.task, field("name"), cases.c.outcome, OUTCOMES["differs"]
    query = select(*columns).where(cases.c.batch == batch).order_by(cases.c.position)
    with store.transaction() as connection:
        return [CaseBrief(*row) for row in connection.execute(query.offset(start).limit(most))]


def changes_by_part(store: Store, batch: str, chosen: CaseFilter = ANY_CASE) -> dict[Part, int]:
    """Returns how many verdicts a rejudge has changed, for each part that it holds."""
    changed = func.count().filter(OUTCOMES["differs"])
    query = select(PART.label("part"), changed).where(chosen.within(batch)).group_by("part")
    with store.transaction() as connection:
        found = dict(connection.execute(query).all())
    order: tuple[Part, ...] = ("predictions", "variants", "runs")
    return {part: found[part] for part in order if part in found}
