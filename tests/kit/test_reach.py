"""Pages that Playwright's own actions would pass, each beside a twin that a person can use."""

import pytest

from judgefarm_kit import File, Unmet

GO = """<button onclick="say('pressed')" style="{}">Go</button>"""
BUTTON = GO.format("")
TALL = '<div style="height: 2000px"></div>'
FOOTER = '<footer style="position: fixed; inset: auto 0 0; height: 80px; background: #ccc; {}">Foot</footer>'
OVERLAY = '<div class="veil" style="position: fixed; inset: 0; {}"></div>'


def box(style, inside):
    return f'<div style="{style}">{inside}</div>'


TWINS = {
    "clipped": (
        box("height: 100px; overflow: hidden", TALL + BUTTON),
        "cut off",
        box("height: 100px; overflow: auto", TALL + BUTTON),
    ),
    "clipped sideways": (
        box("width: 100px; overflow: hidden", GO.format("margin-left: 500px")),
        "cut off",
        box("width: 100px; overflow: auto", GO.format("margin-left: 500px")),
    ),
    "scrolling locked": (
        "<body style='overflow: hidden'>" + TALL + BUTTON,
        "outside the window",
        TALL + BUTTON,
    ),
    "wheel swallowed": (
        "<script>addEventListener('wheel', e => e.preventDefault(), {passive: false})</script>"
        + TALL
        + BUTTON,
        "outside the window",
        "<style>html { scroll-behavior: smooth }</style>" + TALL + BUTTON,
    ),
    "transparent": (
        GO.format("opacity: 0"),
        "transparent",
        "<style>button { opacity: 0; transition: .2s } button:hover { opacity: 1 }</style>"
        + BUTTON,
    ),
    "under a footer": (
        TALL + BUTTON + FOOTER.format(""),
        "lands on <footer>",
        box("height: 550px", "") + BUTTON + TALL + FOOTER.format(""),
    ),
    "under a footer that lets clicks through": (
        TALL + BUTTON + FOOTER.format("pointer-events: none"),
        "hidden behind <footer>",
        TALL + BUTTON + FOOTER.format("pointer-events: none; opacity: .2"),
    ),
    "under an invisible layer": (
        BUTTON + OVERLAY.format(""),
        "lands on <div.veil>",
        BUTTON + OVERLAY.format("pointer-events: none"),
    ),
    "absolute in a clipping box": (
        box(
            "height: 20px; overflow: hidden; position: relative",
            GO.format("position: absolute; top: 200px"),
        ),
        "cut off",
        box("height: 20px; overflow: hidden", GO.format("position: absolute; top: 200px")),
    ),
    "fixed off screen": (
        TALL + GO.format("position: fixed; top: 900px"),
        "outside the window",
        box("height: 20px; overflow: hidden", GO.format("position: fixed; top: 300px")),
    ),
    "nested panes": (
        TALL
        + box(
            "height: 300px; overflow: hidden",
            TALL + box("height: 99px; overflow: auto", TALL + BUTTON),
        ),
        "cut off",
        TALL
        + box(
            "height: 300px; overflow: auto",
            TALL + box("height: 99px; overflow: auto", TALL + BUTTON),
        ),
    ),
    "behind a modal": (
        BUTTON + "<dialog id=d>Wait</dialog><script>d.showModal()</script>",
        "lands on",
        f"{BUTTON}<dialog id=d>{TALL}{BUTTON}</dialog><script>d.showModal()</script>",
    ),
    "disabled": (
        "<button disabled>Go</button>",
        "disabled",
        BUTTON
        + "<script>b = document.querySelector('button'); b.disabled = true; setTimeout(() => b.disabled = false, 2500)</script>",
    ),
}


@pytest.mark.parametrize("name", TWINS)
def test_a_button_that_a_person_cannot_use_fails(world, name):
    broken, cause, _ = TWINS[name]
    user = world.open(broken)
    with pytest.raises(Unmet) as failure:
        user.press(user.button("Go"))
    assert cause in failure.value.observed
    assert 'button "Go"' in failure.value.expected
    assert world.status() == "-"


@pytest.mark.parametrize("name", TWINS)
def test_its_twin_passes(world, name):
    user = world.open(TWINS[name][2])
    user.press(user.button("Go"))
    assert world.status() == "pressed"


LINGERING = (
    BUTTON
    + OVERLAY.format("")
    + "<script>setTimeout(() => document.querySelector('.veil').remove(), {})</script>"
)


def test_a_lingering_overlay_is_not_waited_out(world):
    with world.user.settling(0.1):
        user = world.open(LINGERING.replace("{}", "700"))
        with pytest.raises(Unmet, match="lands on"):
            user.press(user.button("Go"))
    user.wait(0.6)
    user.press(user.button("Go"))
    assert world.status() == "pressed"


def test_an_overlay_that_outlasts_settling_fails(world):
    user = world.open(LINGERING.replace("{}", "1700"))
    with pytest.raises(Unmet, match="lands on"):
        user.press(user.button("Go"))


INPUTS = "<label>Name <input></label><label>Size <select onchange='say(value)'><option>S<option>M</select></label>"


def test_inputs_under_an_overlay_fail(world):
    user = world.open(INPUTS + OVERLAY.format(""))
    with pytest.raises(Unmet, match="lands on"):
        user.type(user.field("Name"), "Ada")
    with pytest.raises(Unmet, match="lands on"):
        user.choose(user.field("Size"), "M")
    assert (user.field("Name").value(), user.field("Size").value()) == ("", "S")


def test_free_inputs_pass(world):
    user = world.open(INPUTS)
    user.type(user.field("Name"), "Ada")
    user.choose(user.field("Size"), "M")
    assert (user.field("Name").value(), world.status()) == ("Ada", "M")


HIDDEN_INPUT = "<input id=f type=file hidden onchange='say(files[0].name)'>"


def test_a_file_input_with_no_way_to_open_it_fails(world):
    user = world.open(HIDDEN_INPUT + "<button>Attach</button>")
    with pytest.raises(Unmet, match="none opened"):
        user.upload(user.button("Attach"), File("a.txt", b"a"))


@pytest.mark.parametrize(
    "opener", ["<button onclick='f.click()'>Attach</button>", "<label for=f>Attach</label>"]
)
def test_a_hidden_file_input_with_an_opener_passes(world, opener):
    user = world.open(HIDDEN_INPUT + opener)
    user.upload(user.text("Attach"), File("a.txt", b"a"))
    assert world.status() == "a.txt"


@pytest.mark.parametrize(("width", "overflows"), [("100vw", True), ("100%", False)])
def test_the_scrollbar_takes_room(world, width, overflows):
    user = world.open(f"<body style='margin: 0'><div style='width: {width}; height: 2000px'></div>")
    assert (user.sideways_overflow() > 0) is overflows


def test_a_partly_covered_button_is_usable_but_not_whole(world):
    cover = "<div style='position: fixed; left: 0; top: 0; width: 30px; height: 99px; background: red'></div>"
    user = world.open(GO.format("width: 200px") + cover)
    assert user.can_reach(user.button("Go"))
    assert not user.can_reach(user.button("Go"), whole=True)


@pytest.mark.parametrize("hide", ["opacity: 0", "visibility: hidden", "display: none"])
def test_a_button_that_its_row_reveals_is_hovered(world, hide):
    user = world.open(
        f"<style>li:not(:hover) button {{ {hide}; pointer-events: none }}</style><ul><li>Milk {BUTTON}</ul>"
    )
    user.press(user.item("Milk").button("Go"))
    assert world.status() == "pressed"


@pytest.mark.parametrize(
    "hide",
    [
        "opacity: 0; position: absolute",
        "position: absolute; width: 1px; height: 1px; clip-path: inset(50%)",
        "position: absolute; left: -9999px",
    ],
)
def test_a_styled_checkbox_is_pressed_through_its_label(world, hide):
    user = world.open(f"<label><input type=checkbox style='{hide}'><span>Agree</span></label>")
    user.press(user.checkbox("Agree"))
    assert user.checkbox("Agree").checked()


@pytest.mark.parametrize(
    ("html", "shown"),
    [
        (TALL + "<p>Hello</p>", True),
        (box("height: 50px; overflow: auto", TALL + "<p>Hello</p>"), True),
        ("<p style='display: contents'>Hello</p>", True),
        (box("height: 0; overflow: hidden", "<p>Hello</p>"), False),
        (box("opacity: 0", "<p>Hello</p>"), False),
        ("<p style='position: absolute; left: -9999px'>Hello</p>", False),
        ("<p style='position: fixed; left: 100%'>Hello</p>", False),
        ("<p style='width: 1px; height: 1px; overflow: hidden'>Hello</p>", False),
        ("<details><summary>More</summary><p>Hello</p></details>", False),
    ],
)
def test_only_what_a_person_can_get_to_see_is_shown(world, html, shown):
    assert world.open(html).text("Hello").shown() is shown


def test_a_control_has_no_truth_value(world):
    with pytest.raises(TypeError, match="shown"):
        bool(world.user.button("Go"))


def test_whole_notices_a_covered_edge(world):
    bar = "<div style='position: fixed; inset: 44px 0 0; background: red'></div>"
    user = world.open(GO.format("height: 40px") + bar)
    assert user.can_reach(user.button("Go"))
    assert not user.can_reach(user.button("Go"), whole=True)


def test_a_judge_can_forbid_scrolling(world):
    user = world.open(TALL + BUTTON)
    with pytest.raises(Unmet, match="without scrolling; observed it lies outside the window"):
        user.reach(user.button("Go"), scroll=False)
    user.reach(user.button("Go"))
    user.see(user.button("Go"), whole=True, scroll=False)


@pytest.mark.parametrize(
    "page",
    [
        BUTTON
        + "<dialog id=d>Wait</dialog><style>::backdrop {{ background: {} }}</style><script>d.showModal()</script>",
        f"<main inert>{BUTTON}</main>" + OVERLAY.format("background: {}"),
    ],
    ids=["modal dialog", "inert"],
)
def test_what_a_dialog_shuts_off_is_seen_through_a_translucent_backdrop(world, page):
    user = world.open(page.format("#0006"))
    user.see(user.text("Go"))
    assert not user.can_reach(user.text("Go"))
    user = world.open(page.format("#000"))
    with pytest.raises(Unmet, match="hidden behind"):
        user.see(user.text("Go"))
