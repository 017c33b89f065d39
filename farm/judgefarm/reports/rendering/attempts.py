"""Puts a driver's attempts into words: how many passed, and how the others ended."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from judgefarm.model.reports.trials import TrialRow, TrialTally
from judgefarm.model.trial import RAN_ON
from judgefarm.model.words import count
from judgefarm.reports.rendering.numbers import NOTHING, percent
from judgefarm.reports.rows import group_by


class Mishap(NamedTuple):
    """The attempts in which a driver crashed, or those in which it hung."""

    how_often: str
    """Such as "Crashed in 2 of 3"."""
    reason: str
    """The most common of their reasons."""

    def sentence(self, whose: str) -> str:
        return f"{self.how_often} attempts of {whose}: {self.reason.rstrip('.')}."


def mishaps_in(rows: Sequence[TrialRow]) -> Iterator[Mishap]:
    judged = sum(row.status in ("pass", "fail") for row in rows)
    reasons = (row.mishap for row in rows if row.status == "fail" and row.mishap)
    kinds = group_by(reasons, lambda reason: "Hung" if reason == RAN_ON else "Crashed")
    for kind, own in sorted(kinds.items()):
        ((reason, times),) = Counter(own).most_common(1)
        share = "" if times == len(own) else f"in {times} of them, "
        yield Mishap(f"{kind} in {len(own)} of {judged}", share + reason)


def passed_words(*tallies: TrialTally) -> str:
    """Returns how many of the judged attempts passed, such as "2 of 3"."""
    judged = sum(tally.judged for tally in tallies)
    return f"{sum(tally.passed for tally in tallies)} of {judged}" if judged else NOTHING


def left_out_words(*tallies: TrialTally) -> str:
    """Returns how many attempts are in no rate, such as "2 errors". It is empty if none are."""
    errors, unjudged = sum(t.errors for t in tallies), sum(t.unjudged for t in tallies)
    parts = (errors and count(errors, "error"), unjudged and f"{unjudged} not judged")
    return ", ".join(part for part in parts if part)


def total_words(whose: str, tallies: Sequence[TrialTally]) -> str:
    """Returns a clause on all of a driver's attempts, such as "agent passed 2 of 3 (1 error)"."""
    is_judged = any(tally.judged for tally in tallies)
    said = f"passed {passed_words(*tallies)}" if is_judged else "has no pass or fail"
    left_out = left_out_words(*tallies)
    return f"{whose} {said} ({left_out})" if left_out else f"{whose} {said}"


def rate_words(tally: TrialTally) -> str:
    if tally.low is None or tally.high is None:
        return NOTHING
    return f"{percent(tally.rate, 0)} ({tally.low * 100:.0f} to {tally.high * 100:.0f})"


def failure_words(tally: TrialTally) -> str:
    """Returns where a tally's attempts most often failed first. It must have a failure."""
    first = tally.unmet[0]
    return (
        f"failed at {first.checkpoint} in {first.attempts} of {tally.judged}. "
        f"Expected: {first.expected}. Observed: {str(first.observed).rstrip('.')}."
    )


def without_verdict(rows: Sequence[TrialRow]) -> Iterator[str]:
    if errors := [row.mishap for row in rows if row.status == "error"]:
        yield f"Left out of every rate: {count(len(errors), 'error')}, such as this. {errors[0]}"
    if unjudged := sum(row.status == "unjudged" for row in rows):
        yield f"The trial is not complete: {count(unjudged, 'attempt')} not made, or retracted."
