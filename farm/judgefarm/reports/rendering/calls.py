"""Words the split of a difference among the arms' calls."""

from collections.abc import Iterator, Mapping, Sequence

from judgefarm.model.reports.pairs import CallDifference, CallMetric, Contribution, PairReport
from judgefarm.model.words import count
from judgefarm.reports.rendering.document import Block, Cell, Section, Table
from judgefarm.reports.rendering.numbers import amount, signed

MOST_CALLS = 8
MOST_NAMES = 3
NOUNS: dict[CallMetric, str] = {"input_tokens": "input tokens", "duration_s": "time"}
MODEL: dict[CallMetric, str] = {
    "input_tokens": "The model's earlier answers",
    "duration_s": "Model requests",
}
PROMPTS = "Prompts and tool descriptions"
REST: dict[CallMetric, str] = {"input_tokens": "Not accounted for", "duration_s": "Between steps"}
NOTES: dict[CallMetric, str] = {
    "input_tokens": "A result's tokens count once for every later request that held them.",
    "duration_s": "Steps that ran at the same time share that time.",
}
ESTIMATE_NOTE = (
    "A figure with ~ is an estimate: it rests on the size of results that came together, or on a "
    "context that shrank."
)


def call_sections(report: PairReport) -> Iterator[Section]:
    for metric, split in report.call_differences.items():
        where = {"pairs": "passed", "breakdown": metric}
        blocks: list[Block] = [
            f"Totals over {count(split.pairs, 'pair')} in which both passed and the calls were "
            f"recorded. {_note(metric, split)} The lines add up to the change, and have no "
            "intervals.",
            _table(metric, split, report.settings.arms, where),
        ]
        yield Section(f"Calls behind the change in {NOUNS[metric]}", blocks)


def run_pair_sections(
    splits: Mapping[CallMetric, CallDifference], arms: Sequence[str]
) -> Iterator[Section]:
    """Yields the same sections for the two runs of one pair."""
    for metric, split in splits.items():
        note = f"The difference is {arms[1]} minus {arms[0]}. {_note(metric, split)}"
        title = f"Calls behind the difference in {NOUNS[metric]}"
        yield Section(title, [note, _table(metric, split, arms)])


def _note(metric: CallMetric, split: CallDifference) -> str:
    is_estimate = any(each.estimated for each in (*split.calls, split.model, split.prompts))
    return f"{NOTES[metric]} {ESTIMATE_NOTE}" if is_estimate else NOTES[metric]


def _table(
    metric: CallMetric,
    split: CallDifference,
    arms: Sequence[str],
    where: Mapping[str, str] | None = None,
) -> Table:
    """Returns the calls with the largest differences first, and then what is not a call."""

    def row(label: Cell, under: float, over: float, mark: str = "") -> Sequence[object]:
        change = (over - under) / split.baseline_total if split.baseline_total else None
        difference = Cell(mark + _difference(over - under, metric), signed(change))
        return label, difference, *(mark + _amount(each, metric) for each in (under, over))

    def row_of(label: Cell, parts: Sequence[Contribution]) -> Sequence[object]:
        mark = "~" if any(part.estimated for part in parts) else ""
        return row(label, *_totals(parts), mark)

    rows = [row_of(Cell(_name(c), _counts(c, "call")), [c]) for c in split.calls[:MOST_CALLS]]
    if others := split.calls[MOST_CALLS:]:
        rows.append(row_of(Cell("Other calls"), others))
    rows.append(row_of(Cell(MODEL[metric], _counts(split.model, "request")), [split.model]))
    if metric == "input_tokens":
        rows.append(row_of(Cell(PROMPTS), [split.prompts]))
    if any(rest := _rest(split)):
        rows.append(row(Cell(REST[metric]), *rest))
    total = Cell(f"Total of {count(split.pairs, 'pair')}", where=where) if where else Cell("Total")
    rows.append(row(total, split.baseline_total, split.treatment_total))
    return Table(("Call", "Difference", *arms), rows)


def describe_largest(metric: CallMetric, split: CallDifference) -> str | None:
    """Names the call that adds most to a difference, and anything else that adds more."""
    whole = round(split.treatment_total - split.baseline_total, 3)
    of_whole = f"the difference in {NOUNS[metric]} ({_difference(whole, metric)})"
    sentences = []
    call = next((each for each in split.calls if each.difference * whole > 0), None)
    if call:
        added = ("about " if call.estimated else "") + _difference(call.difference, metric)
        sentences.append(f"Of all calls, {_name(call)} adds most to {of_whole}: {added}.")
    under, over = _rest(split)
    others = {
        MODEL[metric]: split.model.difference,
        PROMPTS: split.prompts.difference,
        REST[metric]: over - under,
    }
    name = max(others, key=lambda each: others[each] * whole)
    if others[name] * whole > (call.difference * whole if call else 0):
        start = "More is in" if call else f"No call adds to {of_whole}. Most is in"
        sentences.append(f'{start} "{name}": {_difference(others[name], metric)}.')
    return " ".join(sentences) or None


def _rest(split: CallDifference) -> tuple[float, float]:
    """Returns what is left of each arm's total after all parts."""
    under, over = _totals([*split.calls, split.model, split.prompts])
    return round(split.baseline_total - under, 2), round(split.treatment_total - over, 2)


def _totals(parts: Sequence[Contribution]) -> tuple[float, float]:
    return sum(p.baseline.total for p in parts), sum(p.treatment.total for p in parts)


def _name(call: Contribution) -> str:
    """Names the treatment's tools, and the baseline's if they differ."""
    sides = dict.fromkeys(_listed(side.tools) for side in (call.treatment, call.baseline))
    return " against ".join(filter(None, sides))


def _listed(tools: Sequence[str]) -> str:
    more = len(tools) - MOST_NAMES
    return ", ".join(tools[:MOST_NAMES]) + (f" and {more} more" if more > 0 else "")


def _counts(part: Contribution, noun: str) -> str:
    under, over = part.baseline.count, part.treatment.count
    return (
        f"{count(over, noun)} each" if under == over else f"from {under:,} to {count(over, noun)}"
    )


def _amount(value: float, metric: CallMetric) -> str:
    return f"{value:z,.2f} s" if metric == "duration_s" else amount(value)


def _difference(value: float, metric: CallMetric) -> str:
    return f"{value:+z,.2f} s" if metric == "duration_s" else f"{value:+z,.0f}"
