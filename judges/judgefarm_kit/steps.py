"""Keeps what a judge has done and expected so far, in the kit's words."""

import json
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, ExitStack, contextmanager
from dataclasses import dataclass
from functools import wraps
from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING, Any, Concatenate, Literal, ParamSpec, Protocol, TypeVar

from judgefarm_kit.browser.window import Window
from judgefarm_kit.clock import Clock
from judgefarm_kit.files import File
from judgefarm_kit.traffic import Traffic
from judgefarm_kit.unmet import Runaway, Unmet

if TYPE_CHECKING:
    from judgefarm_kit.pointer import Target
    from judgefarm_kit.user import User

P = ParamSpec("P")
T = TypeVar("T")

Tables = dict[str, list[dict[str, Any]]]
Kind = Literal["checkpoint", "action", "server", "expectation"]


@dataclass(eq=False)
class Step:
    """One action or expectation, or the beginning of a checkpoint."""

    kind: Kind
    text: str
    window: Window | None = None
    subjects: Sequence[object] = ()
    """What the judge passed to it, such as controls and files."""
    time: int = 0
    first_request: int = 0
    """How many requests the pages had made before it."""
    size: tuple[int, int] | None = None
    """The size of its window, before an action."""
    problem: str | None = None
    """What was observed, if the step was not met. A judge may go on after that."""
    tables: tuple[Tables, Tables] | None = None
    """The mock API's data before and after, if the judge has changed it."""


class StepObserver(Protocol):
    def around(self, step: Step) -> AbstractContextManager[object]: ...

    def aimed(self, step: Step, target: "Target") -> None:
        """Is called when an action has brought a control into view, and before it uses it."""


class StepLog:
    def __init__(self, clock: Clock, traffic: Traffic) -> None:
        self.steps: list[Step] = []
        self.observer: StepObserver | None = None
        self._clock = clock
        self._traffic = traffic
        self._action: Step | None = None
        self._tables: Tables | None = None
        self._last_seen: Tables = {}

    def start_over(self) -> None:
        """Forgets all but the checkpoint that is under way."""
        current = [step for step in self.steps if step.kind == "checkpoint"][-1:]
        self.steps, self._tables = [], None
        for step in current:
            self._add(step)

    def begin_checkpoint(self, name: str) -> None:
        self._add(Step("checkpoint", name))

    def watch(self, tables: Tables) -> None:
        """From now on, takes any change to the tables between two steps for the judge's own."""
        if self._tables is not tables:
            self._tables, self._last_seen = tables, _copied(tables)

    def note(self, step: Step) -> None:
        """Adds a step that takes no time."""
        with self.taking(step):
            pass

    @contextmanager
    def taking(self, step: Step) -> Iterator[None]:
        """Surrounds a step. Whatever an action calls in turn is a part of it."""
        if self._action:
            yield
            return
        if change := self._change_to_tables():
            self._add(Step("server", "change the server's data", tables=change))
        self._add(step)
        self._action = step if step.kind == "action" else None
        try:
            with ExitStack() as observing:
                if self.observer:
                    observing.enter_context(self.observer.around(step))
                yield
        except (Unmet, Runaway) as unmet:
            step.problem = unmet.observed
            raise
        finally:
            self._action = None
            self._change_to_tables()
            # An expectation may act in order to read its value, and is met or not after that.
            if self.steps[-1] is not step and step in self.steps:
                self.steps.remove(step)
                self._add(step)

    def aimed(self, target: "Target") -> None:
        if self.observer and self._action:
            self.observer.aimed(self._action, target)

    def _add(self, step: Step) -> None:
        step.time, step.first_request = self._clock.now, len(self._traffic.log)
        self.steps.append(step)

    def _change_to_tables(self) -> tuple[Tables, Tables] | None:
        if self._tables is None or self._tables == self._last_seen:
            return None
        before, self._last_seen = self._last_seen, _copied(self._tables)
        return before, self._last_seen


def step(action: Callable[Concatenate["User", P], T]) -> Callable[Concatenate["User", P], T]:
    """Marks an action of `User` as a step."""

    @wraps(action)
    def logged(user: "User", /, *args: P.args, **kwargs: P.kwargs) -> T:
        taken = user._step(action.__name__, *args, **kwargs)
        with user._stage.log.taking(taken):
            result = action(user, *args, **kwargs)
        if result is not None:
            taken.text += f" -> {_shown(result)}"
        return result

    return logged


def call_in_words(name: str, args: Sequence[object], kwargs: Mapping[str, object]) -> str:
    given: list[str] = []
    for text, run in groupby(map(_shown, args)):
        times = len(list(run))
        given += [f"{text} {times} times"] if times > 2 else [text] * times
    given += (f"{key}={_shown(value)}" for key, value in kwargs.items())
    return f"{name} {', '.join(given)}".strip()


def _shown(value: object) -> str:
    if isinstance(value, re.Pattern):
        return f"/{value.pattern}/"
    if isinstance(value, File | Path):
        return f"file {_shown(value.name)}"
    return json.dumps(value, ensure_ascii=False) if isinstance(value, str) else repr(value)


def _copied(value: Any) -> Any:
    """Copies only lists and dictionaries, which is quick and works whatever else a row holds."""
    if isinstance(value, dict):
        return {key: _copied(each) for key, each in list(value.items())}
    return [_copied(each) for each in value] if isinstance(value, list) else value
