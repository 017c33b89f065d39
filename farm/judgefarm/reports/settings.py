"""Validates the options of `report`, and turns them into a report's settings."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from typing import get_args

from pydantic import ValidationError

from judgefarm.model.errors import InputError, suggest
from judgefarm.model.reports.pairs import Gate, Interval, PairSettings
from judgefarm.model.reports.rates import RateSettings
from judgefarm.model.run import Design, Price, Run, price_of
from judgefarm.reports.measures import COST, PASS_RATE, TITLES

GATE = re.compile(r"(?P<metric>\w+):(?P<sign>[+-]?)(?P<percent>\d{1,9}(\.\d+)?)%")


@dataclass(frozen=True)
class PairOptions:
    """The options of `report` that concern paired runs, not yet parsed."""

    baseline: str | None = None
    treatment: str | None = None
    interval: str | None = None
    prices: tuple[str, ...] = ()
    fail_if: tuple[str, ...] = ()

    def settings_for(self, runs: Sequence[Run], design: Design | None = None) -> PairSettings:
        """Returns the settings. An experiment's `design` supplies a default baseline and prices."""
        if design and not self.baseline and self.treatment != design.baseline:
            return replace(self, baseline=design.baseline).settings_for(runs, design)
        if self.interval not in (None, *get_args(Interval)):
            raise InputError(f"The interval is jackknife or bootstrap, not {self.interval!r}.")
        if self.fail_if and not (self.baseline or self.treatment):
            raise InputError("A gate must know which arm is the baseline. Give --baseline ARM.")
        baseline, treatment = self._arms(sorted({run.arm for run in runs}))
        prices = tuple(map(_price, self.prices))
        _check_prices(prices, {r.model_names for r in runs if r.arm in (baseline, treatment)})
        prices = prices or (design.prices if design else ())
        gates = tuple(gate_of(text, (*TITLES, PASS_RATE)) for text in self.fail_if)
        if not prices and any(gate.metric == COST for gate in gates):
            raise InputError("A gate on cost needs --price.")
        return PairSettings(
            baseline=baseline,
            treatment=treatment,
            interval="bootstrap" if self.interval == "bootstrap" else "jackknife",
            prices=prices,
            gates=gates,
            sharded=design.sharded if design else None,
        )

    def rate_settings_for(self, runs: Sequence[Run], design: Design | None) -> RateSettings:
        """Returns the settings for runs that have no partner."""
        if replace(self, prices=()) != PairOptions():
            raise InputError("Arms, intervals and gates are for paired runs, and these are not.")
        prices = tuple(map(_price, self.prices))
        _check_prices(prices, {run.model_names for run in runs})
        if not design:
            return RateSettings(prices=prices)
        arms, tasks = tuple(design.setups), tuple(sorted(design.tasks))
        return RateSettings(arms=arms, tasks=tasks, prices=prices or design.prices)

    def _arms(self, arms: list[str]) -> tuple[str, str]:
        for arm in (self.baseline, self.treatment):
            if arm is not None and arm not in arms:
                raise InputError(f"There is no arm {arm!r}. {suggest(arm, arms)}")
        if self.baseline and self.baseline == self.treatment:
            raise InputError(f"{self.baseline!r} cannot be both the baseline and the treatment.")
        if len(arms) > 2 and not (self.baseline and self.treatment):
            raise InputError(
                f"The runs have {len(arms)} arms: {', '.join(arms[:12])}. "
                "Choose two with --baseline and --treatment."
            )
        others = (arm for arm in arms if arm not in (self.baseline, self.treatment))
        return self.baseline or next(others), self.treatment or next(others)


def _price(text: str) -> Price:
    parts = [part.partition("=") for part in text.split(",")]
    fields = {name.strip(): value.strip() for name, _, value in parts}
    try:
        if len(fields) == len(parts):
            return Price.model_validate(fields)
    except ValidationError:
        pass
    raise InputError(
        "A price is for a million tokens, such as input=1.25,cached=0.125,output=10, perhaps with "
        f"model=NAME; not {text!r}."
    )


def _check_prices(prices: Sequence[Price], used: Collection[tuple[str | None, ...]]) -> None:
    models = {name for names in used for name in names}
    named = [price.model for price in prices]
    for model in named:
        if named.count(model) > 1:
            raise InputError(f"There are two prices for {model or 'every model'}.")
        if model is not None and model not in models:
            raise InputError(f"No run used {model!r}. {suggest(model, filter(None, models))}")
    for names in sorted(used, key=str) if prices else ():
        if not price_of(names, prices):
            raise InputError(f"There is no price for {names[0] or 'the runs that name no model'}.")


def gate_of(text: str, known: Collection[str]) -> Gate:
    found = GATE.fullmatch(text.replace(" ", "").replace("\N{MINUS SIGN}", "-"))
    if not found:
        raise InputError(f"A gate is a metric and a limit, such as duration_s:+10%; not {text!r}.")
    if (metric := found["metric"]) not in known:
        raise InputError(f"There is no metric {metric!r}. {suggest(metric, known)}")
    if metric == PASS_RATE and not found["sign"]:
        raise InputError(f"Give {text!r} a sign: {PASS_RATE}:-5% allows a fall of 5 points.")
    return Gate(metric=metric, limit=float(found["sign"] + found["percent"]) / 100)
