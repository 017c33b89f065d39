"""How controls get their roles and names, and the ways from one control to another."""

import re

import pytest

from judgefarm_kit import Unmet, expect
from judgefarm_kit.messages import Reply

MARKUP = """
<header><h1>Title <small>of <img alt=it src=data:, width=9 height=9></small></h1></header>
<nav aria-label=Main><ul><li><a href=#>One</a><li><a>No link</a><li><a href=# title=Two>&nbsp;&nbsp;</a></ul></nav>
<main><header>Inner</header><section aria-labelledby='s t'><h2 id=s>Named</h2><p id=t hidden>twice</p></section>
<section>Unnamed</section><form aria-label=Form><fieldset><legend>Group</legend>
<label>Wraps <input value=old></label><label for=n>Number</label><input id=n type=number>
<input type=search placeholder=Find><input type=submit><input type=button value=Push><input type=range title=Loud>
<label><input type=checkbox> Every <select aria-label=Unit><option>day<option selected>week</select></label>
<label><input type=radio> A<b>B</b><div>C</div></label><textarea aria-label=Note></textarea>
<select multiple aria-label=Many><option>x</select></fieldset></form>
<button><svg width=9 height=9><title>Close</title></svg></button><button>Add <span aria-hidden=true>+</span><span hidden>no</span></button>
<button aria-label='Stated'>Content</button><button role=presentation>Still one</button><button aria-hidden=true>Unspoken</button>
<div role='unknown switch' aria-checked=true>Fallback</div><div role=tablist><div role=tab>Tab<br>one</div></div>
<table><caption>Caption</caption><thead><tr><th>Head<th>Other<tbody><tr><th scope=row>Row<td>Cell</table>
<table role=presentation><tr><td>Layout</table><dialog open aria-label=Ask>Sure?</dialog></main><footer>End</footer>"""
ROLES = """banner contentinfo navigation main region form group heading img link list listitem button textbox
searchbox spinbutton slider checkbox radio combobox listbox switch tab table row cell columnheader rowheader dialog"""


def test_roles_and_names_agree_with_playwrights(world, browser):
    user, page = world.open(MARKUP), browser.new_page()
    page.set_content(MARKUP)
    for role in ROLES.split():
        theirs = [
            re.match(r"""- '?\w+(?: "(.*?)")?""", each.aria_snapshot())[1] or ""
            for each in page.get_by_role(role).all()
        ]
        assert theirs, role
        assert [each.read("e => nameOf(e)") for each in user.role(role).all()] == theirs, role


@pytest.mark.parametrize(
    "html",
    [
        "<style>button::before { content: '❯' }</style><button>Mark all</button>",
        "<style>button::after { content: '\\f101' }</style><button>Mark all</button>",
        "<style>button::before { content: 'icon_name' }</style><button>Mark all</button>",
        "<style>button::before { content: 'Mark ' attr(value) }</style><button value=all></button>",
        "<style>button::before { content: '✓' / 'Mark all' }</style><button></button>",
        "<button>✔️ Mark all →</button>",
        "<button>+ Mark\u00ad all</button>",
        "<p id=h></p><script>h.attachShadow({mode: 'open'}).innerHTML = '<b id=l>Mark all</b><button aria-labelledby=l>x</button>'</script>",
        "<b id=l>Mark all</b><button id=b>x</button><script>b.ariaLabelledByElements = [l]</script>",
        "<details><summary>Mark all</summary></details>",
    ],
)
def test_a_name_is_the_words_that_a_person_reads(world, html):
    assert world.open(html).button("Mark all").count() == 1


def test_a_sign_that_means_something_stays_in_the_name(world):
    user = world.open("<button>-1</button><button>+1</button><button>$1</button>")
    assert user.button("1").count() == 0


def test_a_pattern_matches_words_as_they_are_spaced_on_the_page(world):
    user = world.open("<p>2 seats\n   free</p><label>Full\n name <input></label>")
    assert user.text(re.compile("seats free")).shown()
    assert user.field(re.compile("^Full name$")).shown()


def test_text_that_is_not_displayed_completes_no_match(world):
    user = world.open("<p>Total <span hidden>$5</span></p>")
    assert not user.text("Total $5").shown()
    assert not user.element("p").containing("$5").shown()


def test_an_absence_names_what_is_there_instead(world):
    user = world.open("<button>Save</button><button></button><input aria-label=Title>")
    with pytest.raises(Unmet, match='there is none; there are only "Save", one without a name'):
        user.press(user.button("Add"))
    with pytest.raises(Unmet, match='only "Title"'):
        user.type(user.field("Name"), "x")


def test_an_absence_tells_of_a_page_that_was_not_found(world):
    user = world.open(Reply(404, [("content-type", "text/html")], b"<p>Not found"))
    with pytest.raises(Unmet, match="the page came with status 404"):
        user.press(user.button("Add"))


ROWS = "".join(
    f"<li {hidden}><div><input type=checkbox><b>{name}</b></div><button></button>"
    for name, hidden in (("Tea", "hidden"), ("Milk", ""), ("Eggs", ""))
)


def test_by_position_among_those_that_are_shown(world):
    user = world.open(f"<ul>{ROWS}</ul>")
    items = user.role("listitem")
    assert [items.nth(index).content() for index in (0, 1, -1)] == ["Milk", "Eggs", "Eggs"]
    assert not items.nth(2).shown()


def test_from_a_text_to_what_surrounds_it(world):
    user = world.open(f"<ul>{ROWS}</ul>")
    eggs = user.text("Eggs")
    user.press(eggs.around().checkbox())
    assert [each.checked() for each in user.checkbox().all()] == [False, True]
    assert eggs.around(user.button()).read("e => e.localName") == "li"
    assert eggs.closest("list").content() == "Milk Eggs"


def test_outside_leaves_out_what_lies_in_a_role(world):
    user = world.open(
        "<a href=#>One</a><p role=status><a href=#>Two</a></p><dialog open><a href=#>Three</a></dialog>"
    )
    assert user.link().outside("status", "dialog").contents() == ["One"]


def test_the_focused_control_needs_no_name(world):
    user = world.open("<input><input id=f value=old><script>f.focus()</script>")
    user.type(user.focused_control(), "new")
    assert [each.value() for each in user.role("textbox").all()] == ["", "new"]


VIRTUAL = """<div id=v role=list style='height: 200px; overflow: auto; position: relative'></div><script>
const draw = () => {
  const first = Math.floor(v.scrollTop / 40);
  v.innerHTML = '<div style="height: 4000px"></div>' + Array.from({length: Math.min(6, 100 - first)}, (_, i) =>
    `<button style="position: absolute; top: ${(first + i) * 40}px" onclick=say(${first + i})>Entry ${first + i}</button>`).join('');
};
v.onscroll = draw; draw()</script>"""


def test_scrolling_a_virtual_list_until_a_row_exists(world):
    user = world.open(VIRTUAL)
    for number, upwards in ((30, False), (2, True)):
        user.scroll_until(user.button(f"Entry {number}"), over=user.role("list"), upwards=upwards)
        user.press(user.button(f"Entry {number}"))
        assert world.status() == str(number)
    with pytest.raises(Unmet, match=r'there is none.*"Entry 99"'):
        user.scroll_until(user.button("Entry 100"), over=user.role("list"))


def test_expectations_of_a_control_wait_for_it(world):
    user = world.open(
        "<p id=p>Busy</p><input id=f aria-label=Name hidden><button>Go</button>"
        "<script>setTimeout(() => { p.remove(); f.hidden = false; f.focus() }, 2500)</script>"
    )
    expect(user.field("Name")).to_be_shown()
    expect(user.text("Busy")).to_be_hidden()
    expect(user.field("Name")).to_be_focused()
    with pytest.raises(Unmet, match='button "Go" to be hidden; observed 1 shown'):
        expect(user.button("Go")).to_be_hidden()
    with pytest.raises(Unmet, match='the focus is on <input> "Name"'):
        expect(user.button("Go")).to_be_focused()
    with pytest.raises(Unmet, match="the notice to be shown; observed there is none"):
        expect(user.text("Busy"), "the notice").to_be_shown()
