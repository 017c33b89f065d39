"""Opens a page at one width, and surveys it."""

from functools import cache
from pathlib import Path
from typing import Any

from judgefarm.judging.regression.survey import Survey, View
from judgefarm.judging.session import AppSession
from judgefarm_kit import Unmet
from judgefarm_kit.browser.tab import Tab
from judgefarm_kit.pixels import painted_contrasts

# Texts that these do not reach keep the contrast which their styles give.
MOST_SCREENSHOTS = 6


@cache
def survey_script() -> str:
    own = Path(__file__).with_name("survey.js").read_text("utf-8")
    scope = f"(() => {{ {own}\nreturn {{ survey, nextDoubtful }}; }})()"
    return f"(globalThis.surveyor = {scope}).survey()"


def survey(session: AppSession, view: View, before: View | None) -> Survey:
    """`before` is the view that is open. Another width of its page takes only a resize."""
    user = session.user
    known = len(user.errors())
    session.stop_drawing()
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
    found: dict[str, Any] = tab.look(survey_script())
    for _ in range(MOST_SCREENSHOTS):
        if not found["has_doubts"] or not (doubtful := dict(tab.look("surveyor.nextDoubtful()"))):
            break
        painted = painted_contrasts(tab, [[line] for line in doubtful.values()])
        for index, contrast in zip(doubtful, painted, strict=True):
            found["texts"][index]["contrast"] = contrast
    del found["has_doubts"]
    return found
