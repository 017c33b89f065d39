"""The automatic regression checks: rules that compare a candidate's pages with known good ones.

A rule requires only what all the known good surveys of a view agree on. It yields a `Loss` for
each thing that the candidate has lost, the most telling first.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from judgefarm.judging.regression.survey import Colour, ShownControl, ShownText, Survey, View

LEGIBLE_CONTRAST, LEGIBLE_DISABLED_CONTRAST, LEGIBLE_SIZE = 2.0, 1.2, 8.0
OVERFLOW_TOLERANCE = 2
# A rule about a share means nothing for fewer different texts or controls than this.
ENOUGH = 10
ENOUGH_PAGES = 3
# Differences within these are the same look: in a colour's channel, and as a ratio of sizes.
NEAR_CHANNEL, NEAR_SIZE = 56, 1.3
# A text has moved when it is this far to the side, or a window's height up or down.
FAR_SIDEWAYS = 160
JUNK = re.compile(r"\b(?:undefined|NaN)\b|\[object \w+\]|Invalid Date")
MAX_NAMED = 5


@dataclass(frozen=True)
class Loss:
    """What a rule found, and the view that shows it."""

    view: View
    expected: str
    observed: str


@dataclass(frozen=True)
class ViewComparison:
    candidate: Survey
    good: Sequence[Survey]
    """The base's survey, and then the reference's if it is known."""
    open_texts: Sequence[str]

    def loss(self, expected: str, observed: str) -> Loss:
        return Loss(self.candidate.view, f"on {self.candidate.view}, {expected}", observed)

    def is_open(self, words: str) -> bool:
        return any(each.casefold() in words.casefold() for each in self.open_texts)

    @cached_property
    def kept_texts(self) -> list[tuple[ShownText, ...]]:
        """Each text that all surveys have equally often: the candidate's, then the good ones'."""
        own, *others = (_by_words(survey.texts) for survey in (self.candidate, *self.good))
        return [
            texts
            for words, found in own.items()
            if all(len(each[words]) == len(found) for each in others) and not self.is_open(words)
            for texts in zip(found, *(each[words] for each in others), strict=True)
        ]


def page_errors(views: Sequence[ViewComparison]) -> Iterator[Loss]:
    # Messages hold minified names, which differ from build to build, so they are only counted.
    for view in views:
        errors = view.candidate.errors
        if len(errors) > max(len(survey.errors) for survey in view.good):
            new = [e for e in errors if all(e not in survey.errors for survey in view.good)]
            yield view.loss("no new uncaught exception", _listed(new or errors))


def page_texts(views: Sequence[ViewComparison]) -> Iterator[Loss]:
    for view in views:
        if lost := list(_lost_texts(view)):
            yield view.loss("the texts that it showed before", _listed(lost))


def _lost_texts(view: ViewComparison) -> Iterator[str]:
    good = [_by_words(survey.texts) for survey in view.good]
    found = view.candidate.texts
    exact = _by_words(found)
    for words, texts in good[0].items():
        before = [text for each in good for text in each[words]]
        needed = min(len(each[words]) for each in good)
        if not needed or view.is_open(words) or not re.search(r"\w", words):
            continue
        is_legible = _legibility_test(before)
        if sum(map(is_legible, exact[words])) >= needed:
            continue
        # The markup may split a text differently now, or add to it.
        pattern = _pattern(words)
        legible = len(pattern.findall(" ".join(t.words for t in found if is_legible(t))))
        if legible >= needed:
            continue
        if any(pattern.search(text.words) and not is_legible(text) for text in found):
            yield f'"{words}" cannot be read'
        elif not _became_icons(texts, view.candidate):
            yield f'"{words}" is gone' + (
                f" in {needed - legible} of {needed} places" if legible else ""
            )


def _legibility_test(before: Sequence[ShownText]) -> Callable[[ShownText], bool]:
    """Returns a test of legibility, by which a text that was faint or small already may stay so."""
    contrast = min(LEGIBLE_CONTRAST, (1 + min(text.contrast for text in before)) / 2)
    size = min(LEGIBLE_SIZE, min(text.size for text in before) / NEAR_SIZE)

    def is_legible(text: ShownText) -> bool:
        least = min(contrast, LEGIBLE_DISABLED_CONTRAST) if text.is_disabled else contrast
        return text.contrast >= least and text.size >= size

    return is_legible


def _became_icons(texts: Sequence[ShownText], survey: Survey) -> bool:
    """Whether each text was the label of a button that still has that name."""
    names = " ".join(control.name for control in survey.controls if control.kind == "button")
    return all(text.control and _pattern(text.control).search(names) for text in texts)


def page_controls(views: Sequence[ViewComparison]) -> Iterator[Loss]:
    for view in views:
        if lost := list(_lost_controls(view)):
            yield view.loss("the controls that it had before", _listed(lost))


def _lost_controls(view: ViewComparison) -> Iterator[str]:
    def usable(survey: Survey) -> Counter[str]:
        return Counter(each.name for each in survey.controls if not each.obstacle)

    good, exact = [usable(survey) for survey in view.good], usable(view.candidate)
    kinds = {control.name: control.kind for control in view.good[0].controls}
    for name in good[0]:
        needed = min(each[name] for each in good)
        if exact[name] >= needed or view.is_open(name) or not re.search(r"\w", name):
            continue
        pattern = _pattern(name)
        found = [each for each in view.candidate.controls if pattern.search(each.name)]
        if sum(not each.obstacle for each in found) < needed:
            obstacle = next((each.obstacle for each in found if each.obstacle), "it is gone")
            yield f'{kinds[name]} "{name}": {obstacle}'


def page_layout(views: Sequence[ViewComparison]) -> Iterator[Loss]:
    for view in views:
        allowed, overflow = max(survey.overflow for survey in view.good), view.candidate.overflow
        if overflow > allowed + OVERFLOW_TOLERANCE:
            yield view.loss("no more sideways scrolling than before", f"{overflow} px of it")
        for now, *before in view.kept_texts:
            if now.collides_with and not any(text.collides_with for text in before):
                observed = f'"{now.words}" and "{now.collides_with}" lie over each other'
                yield view.loss("texts that keep clear of each other", observed)
        if _reference_leaves_alone(view):
            height = view.candidate.view.viewport.height
            moved = [now for now, base, *_ in view.kept_texts if _is_far(now, base, height)]
            if _is_most(moved, [now for now, *_ in view.kept_texts]):
                observed = f"{len(moved)} of {len(view.kept_texts)} have moved far: "
                yield view.loss("most texts where they were", observed + _quoted(moved))


def _reference_leaves_alone(view: ViewComparison) -> bool:
    """Whether the reference moves no text. If it does, a solution may rearrange the page."""
    places = [[(t.words, round(t.left), round(t.top)) for t in each.texts] for each in view.good]
    return places[0] == places[-1]


def _is_far(a: ShownText, b: ShownText, height: int) -> bool:
    return abs(a.left - b.left) > FAR_SIDEWAYS or abs(a.top - b.top) > height


def page_styles(views: Sequence[ViewComparison]) -> Iterator[Loss]:
    for view in views:
        steady = [(now, old[0]) for now, *old in view.kept_texts if _looks_alike(old[0], old[-1])]
        changed = [now for now, before in steady if not _looks_alike(now, before)]
        lost_all = all(each.has_styles for each in view.good) and not view.candidate.has_styles
        if _is_most(changed, [now for now, _ in steady]) or (lost_all and changed):
            observed = f"{len(changed)} of {len(steady)} have another: {_quoted(changed)}"
            yield view.loss("most texts in their font, size and colours", observed)
    boxes = {now.name: (view, now, before) for view in views for now, before in _kept_boxes(view)}
    restyled = {name: view for name, (view, *both) in boxes.items() if not _boxes_alike(*both)}
    if len(boxes) >= ENOUGH and len(restyled) > len(boxes) / 2:
        observed = f"{len(restyled)} of {len(boxes)} have another: {_listed(list(restyled))}"
        yield next(iter(restyled.values())).loss("most controls in their look", observed)


def _looks_alike(a: ShownText, b: ShownText) -> bool:
    colours = _is_near(a.colour, b.colour) and _is_near(a.background, b.background)
    return a.font == b.font and _is_near_size(a.size, b.size) and colours


def _kept_boxes(view: ViewComparison) -> Iterator[tuple[ShownControl, ShownControl]]:
    """Yields each control that is drawn as a box, as it is now and as it was on the base."""
    own, base, *others = ({c.name: c for c in s.controls} for s in (view.candidate, *view.good))
    for name, before in base.items():
        is_steady = all(name in each and _boxes_alike(before, each[name]) for each in others)
        if before.background and name in own and is_steady and not view.is_open(name):
            yield own[name], before


def _boxes_alike(a: ShownControl, b: ShownControl) -> bool:
    fills = _is_near(a.background, b.background) if a.background and b.background else True
    return fills and a.is_rounded == b.is_rounded and _is_near_size(a.height, b.height)


def page_additions(views: Sequence[ViewComparison]) -> Iterator[Loss]:
    def words(survey: Survey) -> set[str]:
        return {text.words for text in survey.texts}

    new = [words(view.candidate).difference(*map(words, view.good)) for view in views]
    for view, added in zip(views, new, strict=True):
        had_junk = any(JUNK.search(each) for survey in view.good for each in words(survey))
        junk = [w for w in sorted(added) if JUNK.search(w) and not view.is_open(w)]
        if junk and not had_junk:
            yield view.loss("no value that failed to become text", _listed(junk))
    pages = {view.candidate.view.page for view in views}
    if len(pages) < ENOUGH_PAGES or _adds_to_every_page(views):
        return
    if everywhere := [w for w in sorted(set.intersection(*new)) if not views[0].is_open(w)]:
        yield views[0].loss("nothing new that is on every page", _listed(everywhere))


def _adds_to_every_page(views: Sequence[ViewComparison]) -> bool:
    """Whether the reference adds to every page at either width, so the ticket asks for that."""

    def parts(survey: Survey) -> set[str]:
        return {*(text.words for text in survey.texts), *(each.name for each in survey.controls)}

    added: dict[object, list[set[str]]] = defaultdict(list)
    for view in views:
        added[view.candidate.view.viewport].append(parts(view.good[-1]) - parts(view.good[0]))
    return any(set.intersection(*each) for each in added.values())


RULES: dict[str, Callable[[Sequence[ViewComparison]], Iterator[Loss]]] = {
    rule.__name__: rule
    for rule in (page_errors, page_texts, page_controls, page_layout, page_styles, page_additions)
}


def _by_words(texts: Iterable[ShownText]) -> defaultdict[str, list[ShownText]]:
    grouped = defaultdict(list)
    for text in texts:
        grouped[text.words].append(text)
    return grouped


def _pattern(words: str) -> re.Pattern[str]:
    """Returns a pattern for these words, whole and in order, in any case, spacing or marks."""
    letters = r"\W*".join(re.findall(r"\w", words))
    return re.compile(rf"(?<![a-z\d]){letters}(?![a-z\d])", re.IGNORECASE)


def _is_most(some: Sequence[ShownText], texts: Sequence[ShownText]) -> bool:
    return len({text.words for text in texts}) >= ENOUGH and len(some) > len(texts) / 2


def _is_near(a: Colour, b: Colour) -> bool:
    return all(abs(x - y) <= NEAR_CHANNEL for x, y in zip(a, b, strict=True))


def _is_near_size(a: float, b: float) -> bool:
    return max(a, b) <= min(a, b) * NEAR_SIZE


def _quoted(texts: Iterable[ShownText]) -> str:
    return _listed([f'"{words}"' for words in dict.fromkeys(text.words for text in texts)])


def _listed(items: Sequence[str]) -> str:
    more = f"; and {len(items) - MAX_NAMED} more" if len(items) > MAX_NAMED else ""
    return "; ".join(items[:MAX_NAMED]) + more
