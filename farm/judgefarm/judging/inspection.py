"""What a slot is asked to do with one tree of a case, and what it finds."""

from typing import Literal

from judgefarm.judging.regression.reach import Footprint
from judgefarm.judging.regression.survey import Survey, View
from judgefarm.model.record import Record
from judgefarm.model.verdict import CheckpointResult, Verdict


class Inspection(Record):
    """What a slot is to do with one tree of a case."""

    tree: str | None = None
    """The base, the reference or the app's source, to build in place of the candidate."""
    runs_checkpoints: bool = False
    only: tuple[str, ...] | None = None
    """The checkpoints to run, if not all."""
    base_passes: frozenset[str] = frozenset()
    """The checkpoints at which a failure is known to score 0, so that nothing need follow it."""
    views: tuple[View, ...] = ()
    app_checks: tuple[str, ...] = ()
    """The app's own regression checks to run, in order, until one fails."""
    specs: tuple[str, ...] = ()
    """The Playwright tests to run as regression checks: on the candidate, until one fails."""
    footprints: dict[str, Footprint] = {}
    """Footprints by app check. A check whose footprint the build matches passes without running."""
    is_traced: bool = False
    """Whether to find the app checks' footprints, instead of their results."""
    is_for_evidence: bool = False
    """Whether to keep a screenshot and the logs at the end, for a failure that is known already."""
    is_replay: bool = False
    """Whether to keep a picture of each step up to the first failure, whichever the tree is."""

    @property
    def needs_outline(self) -> bool:
        return self.is_traced or bool(self.footprints)


Cause = Literal["build", "limit", "slowness", "crash", "exception"]


class Suspicion(Record):
    """Something that went wrong, and that may be the tree's doing or ours. See `blame.py`."""

    result: CheckpointResult
    """The failure to report if the tree is to blame."""
    cause: Cause
    may_be_chance: bool
    """Whether the same tree might do well at a second try."""
    is_in_tour: bool


class Findings(Record):
    """What a slot found in an inspection."""

    verdict: Verdict
    """The verdict by the task's own checkpoints alone."""
    results: tuple[CheckpointResult, ...] = ()
    """The result of every checkpoint and check that ran, including those after a failure."""
    surveys: tuple[Survey, ...] = ()
    footprints: dict[str, Footprint] = {}
    is_complete: bool = False
    suspicion: Suspicion | None = None
    """What went wrong, if anything did. Until blame is assigned, the verdict is an `error`."""
    hung_or_crashed: bool = False
    """Whether the candidate is to blame for a limit or a crash, which the last result then says."""
