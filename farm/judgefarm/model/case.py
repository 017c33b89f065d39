"""A case names, by hash, everything that its verdict depends on."""

from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Annotated, Literal

from judgefarm.model.app import Limits, Mode
from judgefarm.model.record import IF_ANY, Record, canonical, digest_of, digest_of_record
from judgefarm.model.regression import Regression
from judgefarm.model.task import BUILT_IN, Viewport
from judgefarm.model.tree import Tree
from judgefarm.model.trial import ENDS, Trial

START = datetime(2026, 3, 11, 10, tzinfo=UTC)
SUBMITTED = "submitted.txt"
"""The one file of the tree that `Case.submitted` names."""


class Candidate(Record):
    """A base and the files that differ from it."""

    base: str
    changes: str
    deleted: tuple[str, ...] = ()
    ignored: tuple[str, ...] = ()
    refusal: str | None = None
    """Why it fails at `applies`."""

    @property
    def digest(self) -> str:
        """The hash of what can change its verdict, which the ignored files cannot."""
        return digest_of_record(self.model_copy(update={"ignored": ()}))


class Settings(Record):
    scenario: str = "default"
    viewport: Viewport = Viewport()
    start: datetime = START
    timezone: str = "UTC"
    locale: str = "en-US"
    limits: Limits = Limits()
    mode: Mode = "production"
    checkpoints: tuple[str, ...]
    """The judge's functions to run: all its checkpoints, or one probe."""
    scored_from: str | None
    """The first checkpoint that counts towards a partial score. With None, a failure scores 0."""


class Inputs(Record):
    """The hash of each part that can change a verdict."""

    base: str
    candidate: str
    judge: str
    settings: str
    app: str
    mock_api: str | None
    engine: str
    regression: str | None = None

    def differences(self, other: "Inputs") -> list[str]:
        return [name for name, digest in self if digest != getattr(other, name)]


class Expected(Record):
    status: Literal["pass", "fail"]
    at: str | None = None
    """The checkpoint that must fail. A mutant names none, and may fail anywhere."""

    def is_met(self, status: str, first_failed: str | None) -> bool:
        return status == self.status and self.at in (None, first_failed)


class Before(Record):
    """The verdict that a case had before it was rejudged."""

    batch: str
    """The batch that first submitted the candidate, however often it has been rejudged since."""
    status: Literal["pass", "fail", "error"]
    first_failed: str | None
    inputs: Inputs


class Case(Record):
    kind: Literal["change", "trial"] = "change"
    task: str
    title: str = ""
    name: str
    candidate: Candidate
    judge: str
    app: str
    mock_api: str | None
    settings: Settings
    regression: Regression | None = None
    source: str | None = None
    """The app without a seed, used to skip regression checks that the change cannot affect."""
    expected: Expected | None = None
    before: Before | None = None
    labels: dict[str, str] = {}
    """Where the candidate comes from. Reports, exports and `gc` act on these names.

    A prediction has `model` and `sample`, a run `experiment`, `arm`, `rep`, `run` and perhaps
    `synthetic`, and a trial `driver` and `condition`. Other labels make a separate sample.
    """
    ticket: str | None = None
    """The hash of what the candidate's author was asked for. It cannot change the verdict."""
    submitted: Annotated[str | None, IF_ANY] = None
    """The hash of a tree with what was handed in, if that was a text and was at first refused."""
    probe: bool = False
    """Whether this tests a QA task's seed, and is not a submitted solution."""
    broken: str | None = None
    """What is wrong with the task itself, which makes the verdict an `error`."""
    trial: Trial | None = None
    """Set for a trial, in which `task` is a site and the candidate is its pages with a driver."""

    @property
    def candidate_id(self) -> str:
        """The hash by which the store knows the candidate, even if a rejudge reads it anew."""
        if self.submitted:
            return digest_of(canonical([self.candidate.base, self.submitted]))
        return digest_of_record(self.candidate)

    @property
    def checkpoints(self) -> tuple[str, ...]:
        """The names of all its checkpoints in order, including the built-in ones."""
        own = self.settings.checkpoints
        return (*own, ENDS) if self.trial else (*BUILT_IN, *own)

    @property
    def regression_checks(self) -> tuple[str, ...]:
        return self.regression.names if self.regression else ()

    @property
    def candidate_trees(self) -> list[str]:
        """The hashes of the trees that it names, except those that hold the solution."""
        candidate, checks = self.candidate, self.regression and self.regression.code
        named = (candidate.base, candidate.changes, self.judge, self.app, self.mock_api, checks)
        return [digest for digest in named if digest]

    @property
    def trees(self) -> list[str]:
        solved = (self.regression.reference if self.regression else None, self.source)
        return [*self.candidate_trees, *filter(None, (*solved, self.submitted))]

    def inputs(self, engine: str) -> Inputs:
        settings = digest_of_record(self.settings)
        if self.trial:
            settings = digest_of(canonical([settings, digest_of_record(self.trial)]))
        return Inputs(
            base=self.candidate.base,
            candidate=self.candidate.digest,
            judge=self.judge,
            settings=settings,
            app=self.app,
            mock_api=self.mock_api,
            engine=engine,
            regression=digest_of_record(self.regression) if self.regression else None,
        )


@dataclass(frozen=True)
class Submission:
    """A case with the trees that it names."""

    case: Case
    trees: tuple[Tree, ...]
    app_name: str

    def tree(self, digest: str) -> Tree:
        return next(tree for tree in self.trees if tree.digest == digest)


@dataclass(frozen=True)
class Policy:
    repeat: int = 1
    fresh: bool = False
    trace: bool = False

    @property
    def reuses(self) -> bool:
        return self.repeat == 1 and not self.fresh and not self.trace
