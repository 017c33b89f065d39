"""The planner and the chooser: what they are asked, what that costs, and their retries."""

import re
import time
from collections.abc import Callable
from functools import partial
from typing import TypeVar

from pydantic import BaseModel, PositiveInt, ValidationError

from judgefarm.model.errors import JudgefarmError
from judgefarm.model.record import Record
from judgefarm.trials.fastloop.apis import Chat, Endpoint, Jev, TokenCount, TransientError, abandon
from judgefarm_kit.browser.connection import Fields

T = TypeVar("T")

TRIES = 4
FIRST_WAIT_S, LONGEST_WAIT_S = 0.25, 30
PLANNING = (
    "Someone is about to do this task in a web browser. In `steps`, list in a few words each what "
    "they must do. In `values`, list each text of the task that they may have to type."
)
CHOOSING = "Which one action brings the task forward most on this page?"
QUESTIONS = {
    "done": "Does the page show that the whole task is finished?",
    "loading": "Is the page still loading, so that it is best to wait?",
}


class LoopSettings(Record):
    chooser: Endpoint
    planner: Endpoint | None = None
    max_ticks: PositiveInt = 150


class TaskPlan(BaseModel):
    steps: list[str]
    values: list[str]


class ModelAnswer(BaseModel):
    choice: str
    done: bool
    loading: bool


class GaveUp(JudgefarmError):
    """A model keeps answering, but with nothing of use. That is the entry's own failure."""


def read_settings(settings: Fields) -> LoopSettings:
    try:
        read = LoopSettings.model_validate(settings)
    except ValidationError as error:
        first = error.errors()[0]
        abandon(f"`settings.{'.'.join(map(str, first['loc']))}`: {first['msg']}.")
    if read.planner and read.planner.api == "jev":
        abandon("`settings.planner`: Jev only chooses, and cannot write a plan.")
    return read


class _Metered:
    def __init__(self, endpoint: Endpoint | None) -> None:
        self.seconds, self.calls, self.faults = 0.0, 0, 0
        self._endpoint, self._tokens = endpoint, TokenCount()

    @property
    def cost(self) -> float | None:
        return self._tokens.cost(self._endpoint.price) if self._endpoint else 0

    def report(self) -> Fields:
        counts = {"calls": self.calls, "faults": self.faults, **self._tokens.model_dump()}
        return {"seconds": round(self.seconds, 3), "cost": self.cost, **counts}

    def _with_retries(self, request: Callable[[], T]) -> T:
        """Makes a request, and retries it if that may help. Waits count as the model's time."""
        began, problem = time.monotonic(), Exception()
        try:
            for tries in range(TRIES):
                if isinstance(problem, TransientError):
                    time.sleep(min(problem.wait_s or FIRST_WAIT_S * 2**tries, LONGEST_WAIT_S))
                self.calls += 1
                try:
                    return request()
                except (TransientError, ValueError) as error:
                    self.faults, problem = self.faults + 1, error
        finally:
            self.seconds += time.monotonic() - began
        if isinstance(problem, TransientError):
            abandon(f"No answer in {TRIES} tries: {problem}")
        raise GaveUp(f"No usable answer in {TRIES} tries: {' '.join(str(problem).split())[:200]}")


class Planner(_Metered):
    def plan(self, goal: str) -> TaskPlan:
        """Returns a plan. Without a model or a usable answer, it has only the goal's quotations."""
        plan = TaskPlan(steps=[], values=[])
        if endpoint := self._endpoint:
            chat, schema = Chat(endpoint, self._tokens), TaskPlan.model_json_schema()
            request = partial(chat.request, PLANNING, goal, schema)
            try:
                plan = self._with_retries(lambda: TaskPlan.model_validate(request()))
            except GaveUp as reason:
                print(reason)
        quoted = re.findall(r'["“]([^"”]+)["”]', goal)
        return TaskPlan(steps=plan.steps, values=list(dict.fromkeys([*plan.values, *quoted])))


class Chooser(_Metered):
    def __init__(self, endpoint: Endpoint) -> None:
        super().__init__(endpoint)
        self._api = (Jev if endpoint.api == "jev" else Chat)(endpoint, self._tokens)

    def choose(self, state: Fields, options: list[str]) -> ModelAnswer:
        state = dict(state)

        def request() -> ModelAnswer:
            reply = self._api.choose(state, CHOOSING, options, QUESTIONS)
            answer = ModelAnswer.model_validate(reply)
            if answer.choice not in options and not answer.done and not answer.loading:
                # Or a model without randomness would say the same again.
                state["not_an_option"] = answer.choice[:200]
                raise ValueError(f"{answer.choice!r} is not an option")
            return answer

        return self._with_retries(request)
