"""Plans once, and then loops: reads the page, has a model choose an action, and does it."""

import time
from collections.abc import Callable, Iterator
from contextlib import closing
from functools import partial

from judgefarm.judging.trials.cdp import CdpError
from judgefarm.trials.fastloop.browser import PageReader
from judgefarm.trials.fastloop.models import Chooser, GaveUp, Planner, read_settings
from judgefarm_kit.browser.connection import Fields

MOST_VALUES, MOST_RECENT, MOST_CHANGES = 12, 8, 12
WAIT = "wait a moment"
WAIT_S = 0.25

Option = tuple[str, Callable[[], object]]


def drive(goal: str, cdp: str, settings: Fields) -> Fields:
    """Pursues the goal, and returns the time and cost of the planner, chooser and browser."""
    config = read_settings(settings)
    planner, chooser = Planner(config.planner), Chooser(config.chooser)
    plan = planner.plan(goal)
    began, browser = time.monotonic(), PageReader(cdp)
    actions: list[str] = []
    seen: list[str] = []
    before: list[str] = []
    with closing(browser.cdp):
        for _ in range(config.max_ticks):
            page, tabs = browser.read(), browser.cdp.tabs()
            # What can be typed is in the task, or was stressed on this page or a recent one.
            seen = list(dict.fromkeys([*page["stressed"], *seen]))[:MOST_VALUES]
            options = dict(_options(browser, page, tabs, [*plan.values, *seen]))
            controls = [_describe(control) for control in page["controls"]]
            lines = [*filter(None, page["text"].splitlines()), *controls]
            state = {
                "task": goal,
                "plan": plan.steps,
                "recent_actions": actions[-MOST_RECENT:],
                "page": {"title": page["title"], "text": page["text"], "controls": controls},
                "new_on_the_page": [line for line in lines if line not in before][:MOST_CHANGES],
            }
            try:
                answer = chooser.choose(state, list(options))
            except GaveUp as reason:
                print(reason)
                break
            if answer.done:
                break
            choice, before = WAIT if answer.loading else answer.choice, lines
            try:
                options[choice]()
                actions.append(choice)
            except CdpError as problem:
                actions.append(f"{choice}, which failed: {str(problem).splitlines()[0]}")
            print(actions[-1])
            browser.settle(set(tabs))
    in_browser = time.monotonic() - began - chooser.seconds
    costs = [planner.cost, chooser.cost]
    return {
        "cost": None if None in costs else sum(filter(None, costs)),
        "planner": planner.report(),
        "chooser": chooser.report(),
        "browser": {"seconds": round(in_browser, 3), "calls": len(actions), "cost": 0},
    }


def _describe(control: Fields) -> str:
    value = f" = {control['value']!r}" if "value" in control else ""
    return f'{control["kind"]} "{control["name"]}"{value}'


def _options(
    browser: PageReader, page: Fields, tabs: dict[str, str], values: list[str]
) -> Iterator[Option]:
    controls = list(enumerate(page["controls"]))
    for index, control in controls:
        kind, name, value = control["kind"], f'"{control["name"]}"', control.get("value")
        if kind == "field":
            for text in (each for each in values if each and each != value):
                yield f'type "{text}" into {name}', partial(browser.type, index, text)
            if value:
                yield f"press Enter in {name}", partial(browser.enter, index)
        elif kind == "list":
            for text in (each for each in control["choices"] if each != value):
                yield f'select "{text}" in {name}', partial(browser.select, index, text)
        elif kind == "movable":
            for onto, area in (each for each in controls if each[1]["kind"] == "area"):
                yield f'drag {name} onto "{area["name"]}"', partial(browser.drag, index, onto)
        elif kind != "area" and not (kind == "radio" and value):
            verb = "click" if value is None else "untick" if value else "tick"
            yield f"{verb} {name}", partial(browser.click, index)
        if kind == "menu":
            yield f"hover over {name}", partial(browser.hover, index)
    for tab, title in tabs.items():
        if tab != browser.cdp.tab:
            yield f'switch to the tab "{title}"', partial(browser.switch, tab)
    yield "go back", partial(browser.cdp.evaluate, "history.back()")
    yield WAIT, partial(time.sleep, WAIT_S)
