"""Holds what an experiment's pages share: the reader's choices, and whether work is under way."""

from collections.abc import Callable, Hashable
from dataclasses import asdict, dataclass
from typing import Annotated, TypeVar

from fastapi import Depends, Response

from judgefarm.model.batch import REJUDGE
from judgefarm.model.errors import InputError, suggest
from judgefarm.model.reports.pairs import Interval
from judgefarm.model.run import Experiment
from judgefarm.store import launches
from judgefarm.store.batches import list_batches
from judgefarm.store.cases import version_of
from judgefarm.web.site import WebContext, render, url
from judgefarm.web.slow import WAIT_S, BackgroundCache

T = TypeVar("T")
# A rejudge that is older than this many others is not looked at, to see whether it still runs.
RECENT_REJUDGES = 5


@dataclass(frozen=True)
class Choices:
    """What the reader chose for the report. Every link among an experiment's pages keeps it."""

    baseline: str = ""
    treatment: str = ""
    interval: Interval | None = None

    @property
    def given(self) -> dict[str, str]:
        return {name: value for name, value in asdict(self).items() if value}


Chosen = Annotated[Choices, Depends()]


class ExperimentView:
    """An experiment as one request sees it. Templates have it as `shown`."""

    def __init__(self, context: WebContext, id: str, choices: Choices) -> None:
        self._store, self.choices = context.store, choices
        # The state is read before any run, so that a page never stops updating a step too early.
        self.experiment = experiment = context.experiment(id)
        self.arms = _compared_arms(experiment, choices)
        self.state = launches.state_of(self._store, experiment)
        is_made_here = experiment.design is not None
        was_running = experiment.ending is None and self.state != "interrupted"
        self.is_live = was_running or (is_made_here and _is_rejudging(context))
        launched = launches.list_launches(self._store, id) if self.state == "running" else []
        self.command = experiment.design.command if experiment.design else "pair"
        # An interrupted launch has no outcome either, but is followed by another in its place.
        latest = {each.place: each for each in launched}.values()
        self.under_way = [each for each in latest if not each.outcome]
        # An import's runs stay as they are, whatever is judged.
        verdicts = version_of(self._store) if is_made_here else None
        self._version = experiment, verdicts, [each.outcome for each in launched]

    def link(self, *path: object, **query: object) -> str:
        """Returns the address of one of the experiment's pages, with the reader's choices."""
        return url("experiments", self.experiment.id, *path, **self.choices.given, **query)

    def computed(
        self,
        cache: BackgroundCache[T],
        key: Hashable,
        compute: Callable[[], T],
        seconds: float | None = WAIT_S,
    ) -> T | None:
        """Returns a result that rests on the runs, or None if it takes longer than `seconds`."""
        key = self.experiment.id, key
        found = cache.get(key, self._version, compute, seconds)
        # The cache may hand a page that polls an outdated result, so that page must ask again.
        self.is_live |= cache.is_stale(key)
        return found

    def render(self, template: str, status: int = 200, /, **variables: object) -> Response:
        variables = {"shown": self, "experiment": self.experiment, **variables}
        return render(template, status, is_live=self.is_live or status == 202, **variables)


def _compared_arms(experiment: Experiment, choices: Choices) -> tuple[str, str]:
    """Returns the baseline and the treatment."""
    arms = experiment.arms
    for arm in (choices.baseline, choices.treatment):
        if arm and arm not in arms:
            raise InputError(f"There is no arm {arm!r}. {suggest(arm, arms)}")
    baseline = choices.baseline or (experiment.design.baseline if experiment.design else arms[0])
    others = (arm for arm in (choices.treatment, *arms) if arm not in ("", baseline))
    return baseline, next(others, baseline)


def _is_rejudging(context: WebContext) -> bool:
    recent = list_batches(context.store, RECENT_REJUDGES, command=REJUDGE)
    return any(not each.finished and context.state_of(each) == "running" for each in recent)
