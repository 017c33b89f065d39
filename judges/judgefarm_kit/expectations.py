"""Expectations, read on a settled page."""

import re
from collections.abc import Callable, Container, Sized
from typing import Any, Generic, TypeVar, overload

from judgefarm_kit.controls import Control
from judgefarm_kit.stage import current_stage
from judgefarm_kit.steps import Step
from judgefarm_kit.unmet import Unmet

T = TypeVar("T")

LONGEST_VALUE = 600


def _show(value: object) -> str:
    text = repr(value)
    return text if len(text) <= LONGEST_VALUE else f"{text[:LONGEST_VALUE]}…"


class Expectation(Generic[T]):
    """A value and what it stands for. Each `to_…` method raises `Unmet` or returns the value."""

    def __init__(self, subject: Callable[[], T] | T, what: str | None, seconds: float) -> None:
        self._subject = subject
        self._what = what
        self._seconds = seconds

    def to_equal(self, expected: T) -> T:
        return self.to_satisfy(lambda value: value == expected, _show(expected))

    def not_to_equal(self, other: T) -> T:
        return self.to_satisfy(lambda value: value != other, f"anything but {_show(other)}")

    def to_be_true(self) -> T:
        return self.to_satisfy(bool, "true")

    def to_be_false(self) -> T:
        return self.to_satisfy(lambda value: not value, "false")

    def to_be_empty(self) -> T:
        return self.to_satisfy(lambda value: len(_as(Sized, value)) == 0, "none")

    def to_contain(self, item: object) -> T:
        return self.to_satisfy(lambda v: item in _as(Container, v), f"to contain {_show(item)}")

    def not_to_contain(self, item: object) -> T:
        wanted = f"not to contain {_show(item)}"
        return self.to_satisfy(lambda value: item not in _as(Container, value), wanted)

    def to_match(self, pattern: str) -> T:
        """Expects the text to hold a match of this regular expression, in any letter case."""
        search = re.compile(pattern, re.IGNORECASE).search
        return self.to_satisfy(
            lambda value: value is not None and search(_as(str, value)), f"to match /{pattern}/"
        )

    def to_be_shown(self) -> T:
        """Expects a control to be on the page. `User.see` also demands that nothing covers it."""
        return self._of_control("to be shown", lambda c: None if c.shown() else c._absence())

    def to_be_hidden(self) -> T:
        """Expects no such control to be shown, whether or not the document has one."""
        return self._of_control(
            "to be hidden", lambda c: f"{n} shown" if (n := c.count()) else None
        )

    def to_be_focused(self) -> T:
        """Expects the keyboard's focus to be on a control, or inside it."""

        def problem(control: Control) -> str | None:
            if control.focused():
                return None
            holder = control._look("() => describe(STEPS.focus(document)[0])")
            return f"the focus is on {holder}" if control.shown() else control._absence()

        return self._of_control("to be focused", problem)

    def to_be_checked(self, *, checked: bool = True) -> T:
        """Expects a checkbox or toggle button to be shown and on, or off if `checked` is false."""
        wanted, other = ("checked", "unchecked") if checked else ("unchecked", "checked")
        return self._of_control(
            f"to be {wanted}", lambda c: None if c.checked() == checked else f"it is {other}"
        )

    def to_be_enabled(self) -> T:
        """Expects a control to be shown and not disabled."""
        return self._of_control(
            "to be enabled", lambda c: None if c.enabled() else "it is disabled"
        )

    def to_be_disabled(self) -> T:
        """Expects a control to be shown and disabled. One that is absent fails."""
        return self._of_control(
            "to be disabled", lambda c: "it is enabled" if c.enabled() else None
        )

    def to_have_value(self, value: str) -> T:
        """Expects a field to display exactly this text. A select displays its chosen option."""
        return self._of_control(
            f"to have the value {_show(value)}",
            lambda c: None if (found := c.value()) == value else _show(found),
        )

    def to_have_count(self, count: int) -> T:
        """Expects exactly this many controls to be shown."""
        return self._of_control(
            f"to have a count of {count}",
            lambda c: None if (n := c.count()) == count else f"{n} shown",
        )

    def to_satisfy(self, test: Callable[[T], object], wanted: str) -> T:
        """Expects `test` to accept the value. `wanted` says in words what it accepts."""
        subject = self._subject
        expected = f"{self._what}: {wanted}" if self._what else wanted

        def read() -> T:
            value: T = subject() if callable(subject) else subject
            if not test(value):
                raise Unmet(expected, _show(value))
            return value

        return self._check(read, expected, is_read_again=callable(subject))

    def _of_control(self, wanted: str, problem_with: Callable[[Control], str | None]) -> T:
        control = _as(Control, self._subject)
        expected = f"{self._what or control} {wanted}"

        def read() -> Any:
            if problem := problem_with(control):
                raise Unmet(expected, problem)
            return control

        return self._check(read, expected, is_read_again=True)

    def _check(self, read: Callable[[], T], expected: str, *, is_read_again: bool) -> T:
        if (stage := current_stage.get(None)) is None:
            return read()
        # A reading such as `control.content` is about its control too.
        subject = getattr(self._subject, "__self__", self._subject)
        window = subject._window if isinstance(subject, Control) else None
        with stage.log.taking(Step("expectation", f"expect {expected}", window, [subject])):
            return stage.retry(read, Unmet, round(self._seconds * 1000) if is_read_again else 0)


def _as(kind: type, value: object) -> Any:
    if not isinstance(value, kind):
        raise TypeError(f"this expectation needs a {kind.__name__}, and got {_show(value)}")
    return value


@overload
def expect(
    subject: Callable[[], T], what: str | None = None, *, seconds: float = 3
) -> Expectation[T]: ...
@overload
def expect(subject: T, what: str | None = None, *, seconds: float = 3) -> Expectation[T]: ...
def expect(
    subject: Callable[[], T] | T, what: str | None = None, *, seconds: float = 3
) -> Expectation[T]:
    """Starts an expectation about `subject`, which `what` names in a failure.

    A function or a control is read again as up to `seconds` more of page time pass. A plain value
    is read once.
    """
    return Expectation(subject, what, seconds)
