"""Tells a listener of each thing that a person does."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from functools import wraps
from typing import TYPE_CHECKING, Concatenate, ParamSpec, TypeVar

from judgefarm_kit.browser.window import Window

if TYPE_CHECKING:
    from judgefarm_kit.user import User

P = ParamSpec("P")
T = TypeVar("T")

StepListener = Callable[[Window, str], AbstractContextManager[object]]
"""A function of the window and the step's description, whose context surrounds the step."""


def step(action: Callable[Concatenate["User", P], T]) -> Callable[Concatenate["User", P], T]:
    """Marks an action of `User` as a step. The actions that it calls in turn are not steps."""

    @wraps(action)
    def announced(user: "User", /, *args: P.args, **kwargs: P.kwargs) -> T:
        stage = user._stage
        if (listener := stage.step_listener) is None:
            return action(user, *args, **kwargs)
        given = [*map(repr, args), *(f"{name}={value!r}" for name, value in kwargs.items())]
        stage.step_listener = None
        try:
            with listener(user._window, f"{action.__name__} {', '.join(given)}".strip()):
                return action(user, *args, **kwargs)
        finally:
            stage.step_listener = listener

    return announced
