"""Writes a bug report from the steps of a check that has failed."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial

from judgefarm.model.steps import NOT_MET, LoggedStep, Steps
from judgefarm.model.verdict import CheckpointResult

MOST_STEPS = 40
MOST_DETAILS = 4
LONGEST_LINE = 400
FILE_NAME = re.compile(r"\w\.([cm]?[jt]sx?|vue|svelte|css)\b")
EXCEPTION = re.compile(r"^(?:error|uncaught): (\w*Error: .*)", re.MULTILINE)
REQUEST_WITH_BODY = re.compile(r"^([A-Z]+ \S+) (-> .+?)  (.+)")
PERSON = r"person \d+: "
STRING = r'"(?:\\.|[^"\\])*"'
# A string is matched only so that no slash in it is taken for the start of a pattern.
PATTERN = re.compile(rf"{STRING}|(?<![A-Z*]{{1}} )(?<!\S)/((?:\\.|[^/\\])+)/(?![\w*])")
LOOKAROUND = re.compile(r"\(\?<?[=!](?:\\.|[^()\\])*\)")
GROUP = re.compile(r"(?<!\\)\((?:\?:)?((?:\\.|[^()\\])*)\)(\?)?")
ATOM = re.compile(r"(\\.|\[(?:\\.|[^\]\\])*\]|.)(\{[\d,]+\}|[*+?])?\??")
DRAG = rf"(.*), (the main area|\w+ {STRING}), at=(.*), to_at=(.*)"
# A check names its controls so that any markup will do. A reader needs only the usual one.
SHORTER = [
    (r" outside any \w+( or (?:alert|status|dialog|alertdialog|button)\b)*", ""),
    (r"\bdialog or alertdialog", "the dialog"),
    (r" in main\b", ""),
    (r", at=None\b", ""),
    (r"(?<=[ =])main(?=,|$)", "the main area"),
    (rf"(?<=\") or (?:link|button)(?: with text)? {STRING}", ""),
]
# The first that matches a step counts. Any other step is kept in the kit's words.
PHRASES = [
    (rf"type (.*), ({STRING})", r"type \2 into \1"),
    (rf"choose (.*), ({STRING})", r"choose \2 in \1"),
    (r"write (.*)", r"type \1"),
    (r"keys (.*)", r"press the key \1"),
    (r"try_press (.*?)( -> \w+)?", r"click \1, if that is possible"),
    (r"press_at (.*)", r"click the point (\1) of the window"),
    (r"press (.*), at=(.*)", r"click the point \2 of \1"),
    (r"press (.*)", r"click \1"),
    (r"hover (.*)", r"move the pointer onto \1"),
    (r"contrast (.*) -> (.*)", r"measure the contrast of \1, which is \2"),
    (r"tab_to (.*)", r"press Tab until the focus is on \1"),
    (r"(?:see|reach|scroll_until) (.*)", r"look for \1"),
    (r"wait (?:seconds=)?(.*)", r"wait for \1 s"),
    (rf"start dragging {DRAG}", r"drag \1 from its point \3 to \4 of \2, and hold it there"),
    (rf"drag {DRAG}", r"drag \1 from its point \3 to \4 of \2"),
    (r"wheel (.*), over=(.*)", r"turn the mouse wheel by \1 px, over \2"),
    (r"wheel (.*)", r"turn the mouse wheel by \1 px"),
    (r"resize (\d+), (\d+)", r"make the window \1 by \2 px"),
    (r"(back|forward)", r"use the browser's \1 button"),
    (r"new_tab (.*)", r"open \1 in a new tab"),
    (r"hold replies to (.*)", r"let the server be slow to reply to \1"),
    (r"hold (?!down)(.*)", r"let the server be slow to take \1"),
    (r"stop holding (.*)", r"let the server answer \1"),
    (r"release no\. (\d+) of (.*)", r"let the server answer request no. \1 of \2"),
    (r"fail (.*) with 0 .*", r"let the network lose \1"),
    (r"fail (.*)", r"let the server fail \1"),
    (r"stop failing (.*)", r"let \1 work again"),
    (r"disconnect (.*)", r"break the connection \1 off"),
]
CLOSING = "Fix the cause. It may show in other places too, and those must then work as well."


@dataclass(frozen=True)
class Symptom:
    check: str
    promise: str
    """The check's docstring."""
    start: str
    steps: tuple[str, ...]
    expected: str
    observed: str
    error: str
    """The first exception in the console. A framework may catch one, and only log it."""

    @property
    def subject(self) -> str:
        return self.check.rpartition(":")[2].replace("_", " ")

    @property
    def is_fit(self) -> bool:
        """Whether it makes a report that can be followed, and that names no file."""
        return 0 < len(self.steps) <= MOST_STEPS and not FILE_NAME.search(_report(self))


def symptom_of(failure: CheckpointResult, promise: str, steps: Steps, console: str) -> Symptom:
    """Takes the actions that led to a failure. Expectations that were met are left out."""
    taken = [step for step in steps.steps if not re.match(f"({PERSON})?expect ", step.text)]
    if taken and taken[0].text.startswith("resize "):
        del taken[0]
    lines = tuple(_lines(taken))
    expected, observed = (_plain(each or "") for each in (failure.expected, failure.observed))
    errors = (each for each in EXCEPTION.findall(console) if not FILE_NAME.search(each))
    error = _shortened(next(errors, ""))
    return Symptom(failure.name, promise, steps.start, lines, expected, observed, error)


def title_of(symptoms: Sequence[Symptom]) -> str:
    return f"Something is wrong: {'; '.join(each.subject for each in symptoms)}"


def ticket_of(symptoms: Sequence[Symptom]) -> str:
    parts = [f"# {title_of(symptoms)}"]
    for number, symptom in enumerate(symptoms, 1):
        if len(symptoms) > 1:
            parts.append(f"## Problem {number} of {len(symptoms)}: {symptom.subject}")
        parts.append(_report(symptom))
    parts.append(f"The steps begin with fresh sample data, at {symptoms[0].start}.")
    parts.append(CLOSING if len(symptoms) == 1 else f"Each has a cause of its own. {CLOSING}")
    return "\n\n".join(parts)


def example_of(pattern: str) -> str:
    """Returns a text such as a regular expression stands for, with … where anything may be."""
    before = None
    while before != pattern:
        before, pattern = pattern, LOOKAROUND.sub("", pattern)
        if before == pattern:
            pattern = GROUP.sub(_example_of_group, pattern)
    return " ".join(ATOM.sub(_example_of_atom, _choice(pattern)).split())


def _example_of_group(found: re.Match[str]) -> str:
    if found[2]:
        return ""
    is_ending = re.search(r"(?<!\\)[A-Za-z]$", found.string[: found.start()])
    return found[1].split("|")[0] if is_ending else _choice(found[1])


def _choice(pattern: str) -> str:
    """Returns the first alternative, or each word in one form: the page may have any of them."""
    choices = re.split(r"(?<!\\)\|", pattern)
    if not re.fullmatch(r"[A-Za-z |]+", pattern):
        return choices[0]
    stems = [each.removesuffix("ing").removesuffix("e") for each in choices]
    return "/".join(each for n, each in enumerate(choices) if stems[n] not in stems[:n])


def _example_of_atom(found: re.Match[str]) -> str:
    atom, repeat = found[1], found[2] or ""
    if atom == r"\s":
        return " "
    if atom in ("^", "$", r"\b") or repeat == "?" or (repeat == "*" and atom != "."):
        return ""
    return "…" if re.fullmatch(r"\.|\\[dDwWS]|\[.+", atom) else atom[-1]


def _report(symptom: Symptom) -> str:
    steps = "\n".join(f"{number}. {text}" for number, text in enumerate(symptom.steps, 1))
    parts = [f"**How it should work:** {symptom.promise}"] if symptom.promise else []
    parts += [steps, f"**Expected:** {symptom.expected}", f"**What happened:** {symptom.observed}"]
    parts += [f"**In the console:** {symptom.error}"] if symptom.error else []
    return "\n\n".join(parts)


def _lines(steps: Sequence[LoggedStep]) -> Iterator[str]:
    """Yields the steps in words, with the data that they change and the last one's requests."""
    for step in steps:
        whole = _plain(step.text)
        text = re.sub(f"^{PERSON}", "", whole)
        person = whole.removesuffix(text)
        found = ((re.fullmatch(kit, text), words) for kit, words in PHRASES)
        text = next((match.expand(words) for match, words in found if match), text)
        text = person + (text if step.is_met or text.startswith("look ") else f"try to {text}")
        details = [
            REQUEST_WITH_BODY.sub(r"\1 with \3 \2", each)
            for each in step.details
            if not each.startswith(NOT_MET)
        ]
        if step is not steps[-1]:
            details = [each for each in details if not re.match(r"GET |and \d+ more ", each)]
        shown = (f"\n   - {_shortened(each)}" for each in details[:MOST_DETAILS])
        yield f"{text[:1].upper()}{text[1:]}.{''.join(shown)}"


def _plain(text: str) -> str:
    text = PATTERN.sub(lambda m: f'"{example_of(m[1])}"' if m[1] else m[0], text)
    for long, short in SHORTER:
        # What is quoted is the page's own, and stays.
        text = re.sub(f"({STRING})|{long}", partial(_unless_quoted, short), text)
    return _shortened(text)


def _unless_quoted(replacement: str, found: re.Match[str]) -> str:
    return found[1] or replacement


def _shortened(text: str) -> str:
    text = " ".join(text.split())
    return text if len(text) <= LONGEST_LINE else f"{text[:LONGEST_LINE]}…"
