"""A page cannot tell whether its pixels are being drawn, and neither can a judge."""

import pytest

from judgefarm_kit import Unmet

FAR_BUTTON = """<div style="height: 3000px"></div>
<button style="margin-left: 600px" onclick="say(`pressed at ${event.clientX > 600}`)">Go</button>"""


@pytest.fixture
def tab(world):
    return world.stage.windows[0].current


def test_the_window_keeps_its_size_and_tells_of_no_change(world, tab):
    user = world.open(
        """<script>let resizes = 0;
        for (const each of [window, visualViewport]) each.onresize = () => resizes++;</script>
        <button onclick="say([innerWidth, visualViewport.height, resizes])">Go</button>"""
    )
    for change in (tab.stop_drawing, tab.resume_drawing, tab.stop_drawing):
        change()
        user.press(user.button("Go"))
        assert world.status() == "800,600,0"


def test_the_wheel_scrolls_to_a_control(world, tab):
    user = world.open(FAR_BUTTON)
    user.press(user.button("Go"))
    assert world.status() == "pressed at true"


def test_a_page_can_still_refuse_the_wheel(world, tab):
    refusal = "addEventListener('wheel', e => e.preventDefault(), {passive: false})"
    user = world.open(f"<script>{refusal}</script>{FAR_BUTTON}")
    with pytest.raises(Unmet, match="outside the window"):
        user.press(user.button("Go"))


def test_contrast_is_read_from_the_real_pixels(world, tab):
    user = world.open("<p style='margin: 400px'><b>Dark</b> <b style='color: white'>White</b>")
    assert user.contrast(user.text("Dark")) > 10
    tab.stop_drawing()
    assert user.contrast(user.text("White")) == 1


def test_observers_and_view_transitions_go_on(world, tab):
    user = world.open(
        """<button style="margin: 400px">Go</button><script>
        const button = document.querySelector("button");
        new IntersectionObserver(([each]) => say(each.isIntersecting)).observe(button);
        button.onclick = () => document.startViewTransition().finished.then(() => say("done"));
        </script>"""
    )
    assert world.status() == "true"
    user.press(user.button("Go"))
    assert world.status() == "done"
