"""The ways in which CSS and the DOM hide, clip, scale, defer or restyle a thing."""

import pytest

from judgefarm_kit import Unmet

TALL = "<div style='height: 2000px'></div>"
GO = "<button onclick='say(1)'>Go</button>"


def box(style, inside="<p>Hello</p>"):
    return f'<div style="{style}">{inside}</div>'


def shadow(inside, mode="open", light=""):
    return f"<div id=h>{light}</div><script>h.attachShadow({{mode: '{mode}'}}).innerHTML = `{inside}`</script>"


HIDING = [
    "clip-path: inset(0 100% 0 0)",
    "clip-path: inset(calc(50% - 0.2px) 0 round 4px)",
    "clip-path: circle(0)",
    "clip-path: ellipse(0 50% at 20px 20px)",
    "clip-path: polygon(0 0, 100% 100%, 0 0)",
    "clip-path: path('M0 0')",
    "clip-path: xywh(0 0 0 0)",
    "clip-path: url(#nothing)",
    "position: absolute; clip: rect(0, 0, 0, 0)",
    "filter: blur(0) opacity(0)",
    "mask-image: linear-gradient(transparent, transparent)",
    "scale: 0",
    "transform: scale(0.05)",
    "zoom: 0.02",
    "transform: rotateY(180deg); backface-visibility: hidden",
    "rotate: x 180deg; backface-visibility: hidden",
    "translate: -200vw",
    "content-visibility: hidden",
    "contain: strict",
    "visibility: collapse",
    "max-height: 0; overflow: clip",
    "color: transparent",
    "-webkit-text-fill-color: rgb(0 0 0 / 0)",
    "font-size: 0",
    "text-indent: -9999px",
]
SHOWING = [
    "clip-path: inset(0 round 8px)",
    "clip-path: circle(farthest-side)",
    "clip-path: polygon(0 0, 100% 0, 100% 100%, 0 100%)",
    "position: absolute; clip: rect(auto, auto, auto, auto)",
    "clip: rect(0, 0, 0, 0)",
    "filter: opacity(0.8)",
    "mask-image: linear-gradient(black, transparent)",
    "zoom: 1.5; overflow: hidden; padding-left: 400px",
    "transform: scale(2); transform-origin: 0 0; overflow: hidden; width: 90px; padding-left: 200px",
    "transform: rotateY(180deg)",
    "display: contents; opacity: 0",
    "height: 0",
    "height: 0; overflow: clip; overflow-clip-margin: 90px",
    "color: transparent; background: linear-gradient(red, blue); background-clip: text",
    "margin-top: 9000px; content-visibility: auto",
]


@pytest.mark.parametrize("style", HIDING)
def test_text_that_a_style_hides_is_neither_shown_nor_read(world, style):
    user = world.open(f"<svg height=0><clipPath id=nothing /></svg><main>Before{box(style)}</main>")
    assert not user.text("Hello").shown()
    assert user.role("main").content() == "Before"


@pytest.mark.parametrize("style", SHOWING)
def test_what_a_style_leaves_in_sight_is_read_and_pressed(world, style):
    user = world.open(f"<main>{box(style, f'<p style=margin:0>Hello</p>{GO}')}</main>")
    assert user.text("Hello").shown()
    assert user.role("main").content() == "Hello Go"
    user.press(user.button("Go"))
    assert world.status() == "1"


@pytest.mark.parametrize(
    "html",
    [
        box("zoom: 2; height: 100px; overflow: auto", TALL + GO),
        box("scale: 0.5; height: 400px; overflow: auto", TALL + GO),
        box("content-visibility: auto", TALL) * 3 + box("content-visibility: auto", TALL + GO),
        box("visibility: hidden", box("visibility: visible", GO)),
        box("opacity: 0", f"<dialog id=d>{GO}</dialog><script>d.showModal()</script>"),
        "<div role=button onclick='say(1)' style='display: contents'><b>Go</b></div>",
        "<div role=button onclick='say(1)'><b style='float: left'>Go</b></div>",
        f"<form onsubmit='return false'><input name=parentElement><input name=labels><input name=role>{GO}</form>",
        shadow(GO),
        shadow(GO, "closed"),
        shadow("<button onclick=say(1)><slot></slot></button>", light="Go"),
        shadow(box("height: 50px; overflow: auto", f"{TALL}<slot></slot>"), light=GO),
    ],
)
def test_a_button_that_a_person_can_use_is_pressed(world, html):
    user = world.open(html)
    user.press(user.button("Go"))
    assert world.status() == "1"


@pytest.mark.parametrize(
    "style",
    [
        "#b::after { content: 'Go on' }",
        "#b::before { content: attr(data-words) ' on' / 'Go on' }",
        "#b { visibility: hidden; position: relative; float: right; margin: 40px; padding: 0; border: 0 }"
        "#b::after { content: 'Go on'; visibility: visible; position: absolute; right: 0; white-space: pre }",
    ],
)
def test_words_that_css_writes_are_read_and_pressed(world, style):
    user = world.open(
        f"<style>{style}</style><main><button id=b data-words=Go onclick=say(1)></button></main>"
    )
    assert user.role("main").content() == "Go on"
    user.press(user.text("Go on"))
    assert (world.status(), user.button("Go on").shown()) == ("1", True)


@pytest.mark.parametrize(
    "style", ["opacity: 0", "visibility: hidden", "font-size: 0", "display: none"]
)
def test_words_that_css_writes_and_hides_are_not(world, style):
    user = world.open(
        f"<style>p::after {{ content: 'Hello'; {style} }} p::before {{ content: '·' }}</style><p>Row</p>"
    )
    assert (user.element("p").content(), user.text("Hello").shown()) == ("Row", False)


def test_a_button_in_a_scaled_frame(world):
    user = world.open(
        "<iframe src=/inner style='scale: 0.5; margin: 90px'></iframe>",
        inner="<button style='margin: 90px 200px 0' onclick='parent.eval(`say(1)`)'>Go</button>",
    )
    user.press(user.frame().button("Go"))
    assert world.status() == "1"


@pytest.mark.parametrize(
    "cover",
    [
        shadow(box("position: fixed; inset: 0; background: red", "")),
        shadow(box("position: fixed; inset: 0; background: red; pointer-events: none", "")),
        box("position: fixed; inset: 0; background: linear-gradient(red, blue)", ""),
        "<style>#c { pointer-events: none !important }</style><div id=c style='position: fixed; inset: 0; background: red'></div>",
    ],
)
def test_what_is_covered_is_not_seen(world, cover):
    user = world.open(GO + cover)
    with pytest.raises(Unmet, match="hidden behind"):
        user.see(user.button("Go"))


def test_a_closed_shadow_root_stays_closed_to_the_page(world):
    user = world.open(shadow("<p>Hello</p>", "closed") + "<script>say(`${h.shadowRoot}`)</script>")
    assert (world.status(), user.element("div").content()) == ("null", "Hello")


def test_a_dialog_without_a_box_is_shown_through_what_it_holds(world):
    user = world.open(f"<div role=dialog>{box('position: fixed; inset: 99px')}</div>")
    assert user.dialog().content() == "Hello"


def test_content_is_what_a_person_reads(world):
    user = world.open(
        "<main><b>One</b><i>two</i><br><span style='text-transform: uppercase'>three</span>"
        "<table><tr><td>4<td>5</table><span style='opacity: 0'>six</span>"
        "<span style='position: absolute; width: 1px; height: 1px; overflow: hidden'>seven</span></main>"
    )
    assert user.role("main").content() == "Onetwo THREE 4 5"


CLEAR = "<input id=c type=checkbox aria-label=Agree style='position: absolute; opacity: 0; margin: 0; width: 20px; height: 20px'>"
DRAWN = "display: block; width: 20px; height: 20px; border: 1px solid"


@pytest.mark.parametrize(
    "html",
    [
        f"<div>{CLEAR}<span style='{DRAWN}'></span></div>",
        f"<div style='{DRAWN}'>{CLEAR}</div>",
        f"<style>i::before {{ content: ''; {DRAWN} }}</style><div>{CLEAR}<i></i></div>",
        f"{CLEAR}{box('position: relative; height: 60px')}<label for=c>Agree</label>",
    ],
)
def test_a_transparent_checkbox_with_a_drawn_box_or_a_label_is_used(world, html):
    user = world.open(html)
    user.press(user.checkbox("Agree"))
    assert user.checkbox("Agree").checked()


def test_a_transparent_checkbox_over_nothing_is_not_used(world):
    user = world.open(CLEAR + box("height: 60px", "A row"))
    with pytest.raises(Unmet, match="transparent"):
        user.press(user.checkbox("Agree"))
