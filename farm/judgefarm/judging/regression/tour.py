"""Opens a page at one width, and surveys it."""

from pathlib import Path
from typing import Any

from judgefarm.judging.regression.survey import Survey, View
from judgefarm.judging.session import AppSession
from judgefarm_kit import Unmet
from judgefarm_kit.browser.tab import Tab
from judgefarm_kit.pixels import painted_contrasts

# Texts that these do not reach keep the contrast which their styles give.
MAX_SCREENSHOTS = 6
_SOURCE = Path(__file__).with_name("survey.js").read_text("utf-8")
_SURVEYOR = f"(() => {{ {_SOURCE}\nreturn {{ survey, nextDoubtful }}; }})()"


def survey(session: AppSession, view: View, before: View | None) -> Survey:
    """Surveys a view. If `before`, the open view, is of the same page, a resize is enough."""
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
    found: dict[str, Any] = tab.look(f"(globalThis.surveyor = {_SURVEYOR}).survey()")
    for _ in range(MAX_SCREENSHOTS):
        if not found["has_doubts"] or not (doubtful := dict(tab.look("surveyor.nextDoubtful()"))):
            break
        painted = painted_contrasts(tab, [[line] for line in doubtful.values()])
        for index, contrast in zip(doubtful, painted, strict=True):
            found["texts"][index]["contrast"] = contrast
    del found["has_doubts"]
    return found
