"""Contrast is read from what Chrome paints."""

import pytest

from judgefarm_kit import Unmet

BUTTON = (
    "<button aria-label=Go style='position: relative; font: bold 30px sans-serif; {}'>{}</button>"
)
BARE = "border: 0; background: none; min-width: 40px; height: 40px;"
DISC = (
    "<style>button::before { content: ''; position: absolute; inset: 0; z-index: -1;"
    " background: black }</style>"
)
ICON = "<svg width=18 height=18><path d='{}' stroke=black stroke-width=4 /></svg>"
UNSEEN = "<span style='position: absolute; width: 1px; height: 1px; overflow: hidden'>Go</span>"


@pytest.mark.parametrize(
    ("style", "inside", "ratio"),
    [
        (f"{BARE} color: black", "Go", 21),
        (f"{BARE} color: #767676", "Go", 4.5),
        (f"{BARE} color: white", "Go", 1),
        ("color: white; background: white; border: 4px solid black; padding: 8px", "Go", 1),
        (f"{BARE} color: white", f"Go{DISC}", 21),
        (BARE, ICON.format("M0 9h18"), 21),
        (BARE, ICON.format("M0 9h18") + UNSEEN, 21),
        (BARE, ICON.format(""), 1),
    ],
    ids=[
        "black",
        "grey",
        "white",
        "white within a border",
        "white on a pseudo-element",
        "icon",
        "icon with words for screen readers",
        "blank icon",
    ],
)
def test_contrast(world, style, inside, ratio):
    user = world.open(BUTTON.format(style, inside))
    assert user.contrast(user.button("Go")) == ratio


def test_contrast_far_down_in_a_frame(world):
    user = world.open(
        "<div style='height: 2000px'></div><iframe src=/inner style='margin-left: 300px'></iframe>",
        inner=BUTTON.format(f"{BARE} color: #767676", "Go"),
    )
    assert user.contrast(user.frame().button("Go")) == 4.5


def test_what_cannot_be_seen_has_no_contrast(world):
    user = world.open(BUTTON.format("opacity: 0", "Go"))
    with pytest.raises(Unmet, match="transparent"):
        user.contrast(user.button("Go"))


def test_a_screenshot_that_lags_behind_the_page_makes_no_text_illegible(world, monkeypatch):
    user = world.open("<p>Plain</p><p style='color: #fefefe'>Faint</p><p style='height: 3000px'>")
    tab = user._tab
    tab.look("scrollTo(0, 1000)")
    stale, take = [tab.screenshot()], tab.screenshot
    monkeypatch.setattr(tab, "screenshot", lambda: stale.pop() if stale else take())
    assert user.contrast(user.text("Plain")) > 10 and not stale
    assert user.contrast(user.text("Faint")) < 1.1
