"""Opens a page at one width, and surveys it."""

import json
from functools import cache
from pathlib import Path
from typing import Any

from judgefarm.judging.regression.survey import Survey, View
from judgefarm.judging.session import Session
from judgefarm_kit import Unmet
from judgefarm_kit.pixels import CONTRASTS, screenshot
from judgefarm_kit.tabs import Tab, page_source

# Texts that these do not reach keep the contrast which their styles give.
MOST_SCREENSHOTS = 6


@cache
def survey_script() -> str:
    own = Path(__file__).with_name("survey.js").read_text("utf-8")
    ending = f"const contrasts = {CONTRASTS}, json = JSON.stringify; json(survey())"
    return "\n".join((page_source("sight.js", "aim.js"), own, ending))


def survey(session: Session, view: View, before: View | None) -> Survey:
    """`before` is the view that is open. Another width of its page takes only a resize."""
    user = session.user
    known = len(user.errors())
    try:
        if before and before.page == view.page:
            user.resize(view.viewport.width, view.viewport.height)
        else:
            session.set_viewport(view.viewport)
            user.open(view.page)
    except Unmet as unmet:
        return Survey(view=view, errors=(unmet.observed,))
    errors = dict.fromkeys(e.encode(errors="replace").decode() for e in user.errors()[known:])
    return Survey(view=view, errors=tuple(errors), **_read(session.tab))


def _read(tab: Tab) -> dict[str, Any]:
    frame = tab.cdp.send("Page.getFrameTree")["frameTree"]["frame"]["id"]
    world = tab.cdp.send("Page.createIsolatedWorld", {"frameId": frame})["executionContextId"]

    def evaluate(script: str) -> Any:
        answer = tab.cdp.send(
            "Runtime.evaluate", {"expression": script, "contextId": world, "awaitPromise": True}
        )
        if "exceptionDetails" in answer:
            raise RuntimeError(f"the survey of a page failed: {answer['result']['description']}")
        return json.loads(answer["result"]["value"])

    found: dict[str, Any] = evaluate(survey_script())
    for _ in range(MOST_SCREENSHOTS):
        if not found["has_doubts"] or not (doubtful := dict(evaluate("json(nextDoubtful())"))):
            break
        groups = [[line] for line in doubtful.values()]
        painted = evaluate(f"contrasts({json.dumps([screenshot(tab), groups, (0, 0)])}).then(json)")
        for index, contrast in zip(doubtful, painted, strict=True):
            found["texts"][index]["contrast"] = contrast
    del found["has_doubts"]
    return found
