"""Each thing that a person can do."""

import re

import pytest

from judgefarm_kit import File, Unmet, expect
from judgefarm_kit.messages import Reply


def test_events_are_real(world):
    user = world.open(
        "<input aria-label=Name onkeydown='say(event.isTrusted)' ondblclick='say(`twice ${event.isTrusted}`)'>"
    )
    user.type(user.field("Name"), "a")
    assert world.status() == "true"
    user.press(user.field("Name"), times=2)
    assert world.status() == "twice true"


def test_time_passes_between_pressing_and_releasing(world):
    user = world.open(
        "<input aria-label=Q onblur='setTimeout(() => o.remove())'><button id=o onclick='say(1)'>Option</button>"
    )
    user.type(user.field("Q"), "a")
    user.press(user.button("Option"))
    assert world.status() == "-"


@pytest.mark.parametrize(
    ("html", "text"),
    [
        ("<label>Note: <textarea>old</textarea></label>", "Zoë\n日本"),
        ("<input placeholder='Note…' value=old>", ""),
        ("<div aria-label=Note contenteditable>old</div>", "new"),
        ("<label for=d>Note *</label><input id=d type=date value=2020-01-01>", "2026-12-31"),
    ],
)
def test_typing_replaces_a_fields_text(world, html, text):
    user = world.open(html)
    user.type(user.field("note"), text)
    assert user.field("note").value() == text


def test_names_match_whole_and_are_not_patterns(world):
    user = world.open("""<button>Add all</button><button>C++ (it's "new") a/b</button>""")
    assert user.button("Add").count() == 0
    assert user.button(re.compile("^add", re.I)).count() == 1
    assert user.button("""c++ (it's "new") a/b""").count() == 1


def test_readings(world):
    user = world.open(
        "<ul><li>Milk <input type=checkbox checked><li hidden>Tea<li style='color: red' title=t>Eggs <button disabled>x</button></ul>"
    )
    assert user.role("listitem").contents() == ["Milk", "Eggs x"]
    assert [item.content() for item in user.element("li").all()] == ["Milk", "Eggs x"]
    assert user.item("milk").checkbox().checked()
    assert not user.item("Eggs").button().enabled()
    assert user.item("Eggs").style("color") == "rgb(255, 0, 0)"
    assert user.item("Eggs").attribute("title") == "t"
    assert user.item("Milk").box().bottom <= user.item("Eggs").box().top
    with pytest.raises(Unmet, match="hidden"):
        user.item("Tea").content()


def test_keyboard_alone(world):
    user = world.open(
        "<a href=#>One</a><div role=button>Dead</div><button onclick='say(1)'>Go</button>"
    )
    user.tab_to(user.button("Go"))
    user.keys("Enter", "Shift+Tab")
    assert (world.status(), user.link("One").focused()) == ("1", True)
    with pytest.raises(Unmet, match="Tab"):
        user.tab_to(user.button("Dead"))


def test_choosing_from_a_custom_list(world):
    user = world.open(
        "<button onclick='l.hidden = false'>Owner</button><ul id=l role=listbox hidden><li role=option onclick='say(1)'>AL Ada</ul><p>Ada</p>"
    )
    user.choose(user.button("Owner"), "Ada")
    assert world.status() == "1"


def test_wheel_and_resize(world):
    user = world.open(
        "<div style='height: 5000px'></div><script>onscroll = onresize = () => say(`${scrollY} ${innerWidth}`)</script>"
    )
    user.wheel(700)
    assert world.status() == "700 800"
    user.resize(375, 600)
    assert world.status() == "700 375"


ZONE = "<section aria-label=Zone style='height: 200px; margin-top: 99px' {}></section>"


@pytest.mark.parametrize(
    "html",
    [
        "<p draggable=true ondragstart='event.dataTransfer.setData(`text`, `card`)'>Card</p>"
        + ZONE.format(
            "ondragover='event.preventDefault()' ondrop='say(event.dataTransfer.getData(`text`))'"
        ),
        "<p style='user-select: none' onpointerdown='window.held = `card`'>Card</p>"
        + ZONE.format("onpointerup='say(held)'"),
    ],
)
def test_drag(world, html):
    user = world.open(html)
    user.drag(user.text("Card"), user.labelled("Zone"))
    assert world.status() == "card"


def test_a_drop_on_a_zone_that_does_not_accept_it_does_nothing(world):
    user = world.open("<p draggable=true>Card</p>" + ZONE.format("ondrop='say(1)'"))
    user.drag(user.text("Card"), user.labelled("Zone"))
    assert world.status() == "-"


def test_links_reload_back_and_forward(world):
    user = world.open(
        "<a href='/two?x=1'>Next</a>", two="<script>post('two').then(() => say('two'))</script>"
    )
    user.press(user.link("Next"))
    assert (user.path(), world.status()) == ("/two?x=1", "two")
    user.reload()
    user.back()
    assert user.url() == "http://app.localhost/"
    user.forward()
    assert world.notes() == ["two"] * 3


def test_a_form_post_and_a_delayed_redirect(world):
    user = world.open(
        "<form action=/two><button>Go</button></form>",
        two="<script>setTimeout(() => location = '/three', 300)</script>",
        three="<p>Arrived",
    )
    user.press(user.button("Go"))
    assert user.text("Arrived").shown()


def test_the_same_file_twice_needs_a_reset_input(world):
    page = "<input type=file aria-label=File onchange='files[0].text().then(post); {}'>"
    for reset, count in (("", 1), ("value = ``", 2)):
        world.data["notes"].clear()
        user = world.open(page.format(reset))
        for _ in range(2):
            user.upload(user.field("File"), File("a.txt", b"hello"))
        assert world.notes() == ["hello"] * count


def test_several_files_need_a_picker_for_several(world):
    user = world.open("<input type=file aria-label=File>")
    with pytest.raises(Unmet, match="only one"):
        user.upload(user.field("File"), File("a.txt", b"a"), File("b.txt", b"b"))


@pytest.mark.parametrize(
    "html",
    [
        "<a href=/file>Get</a>",
        "<a href=/file target=_blank>Get</a>",
        "<a href=# onclick='setTimeout(() => Object.assign(document.createElement(`a`), {download: `a.csv`, href: window.URL.createObjectURL(new Blob([`é,1`]))}).click(), 2000)'>Get</a>",
    ],
)
def test_download(world, html):
    user = world.open(
        html,
        file=Reply(200, [("content-disposition", "attachment; filename=a.csv")], "é,1".encode()),
    )
    assert user.download(user.link("Get")) == File("a.csv", "é,1".encode())


def test_downloads_may_follow_each_other_at_any_speed(world):
    user = world.open("<a download=a.txt href='data:,text'>Get</a>")
    with user.settling(0):
        files = [user.download(user.link("Get")) for _ in range(25)]
    assert files == [File("a.txt", b"text")] * 25


def test_a_download_that_never_starts_fails(world):
    user = world.open("<button>Get</button>")
    with pytest.raises(Unmet, match="none started"):
        user.download(user.button("Get"))


@pytest.mark.parametrize("attempt", [1, 2])
def test_clipboard_starts_empty_in_every_attempt(world, attempt):
    user = world.open(
        "<button onclick='navigator.clipboard.writeText(`link`)'>Copy</button><input aria-label=To>"
    )
    assert user.clipboard() == ""
    user.press(user.button("Copy"))
    assert user.clipboard() == "link"
    user.press(user.field("To"))
    user.paste("pasted")
    assert user.field("To").value() == "pasted"


@pytest.mark.parametrize(
    ("attributes", "how"),
    [
        ("", {"holding": ["Mod"]}),
        ("", {"button": "middle"}),
        ("target=_blank", {}),
        ("onclick='window.open(href); return false'", {}),
    ],
)
def test_new_tabs(world, attributes, how):
    user = world.open(
        f"<a href=/two {attributes}>Open</a>",
        two="<script>post('x').then(() => say('two'))</script>",
    )
    user.press(user.link("Open"), **how)
    assert user.tabs() == ["http://app.localhost/", "http://app.localhost/two"]
    user.switch_to(-1)
    assert world.status() == "two"
    user.close_tab()
    assert (user.path(), len(user.tabs())) == ("/", 1)


def test_a_pop_up_that_closes_itself(world):
    user = world.open(
        "<button onclick='window.open(`/two`)'>Open</button><script>onmessage = e => say(e.data)</script>",
        two="<script>setTimeout(() => { opener.postMessage('done'); close() }, 200)</script>",
    )
    user.press(user.button("Open"))
    assert expect(world.status).to_equal("done")


BANK = "<div style='height: 900px'></div><button onclick='setTimeout(() => parent.postMessage(origin, `*`), 400)'>Approve</button>"
FRAME = "<div style='height: 900px'></div><iframe title=Bank src='http://bank.app.localhost/bank' style='border: 9px solid; padding: 9px'></iframe><script>onmessage = e => say(e.data)</script>"


def test_a_frame_of_another_origin(world):
    user = world.open(FRAME, bank=BANK)
    user.press(user.frame("Bank").button("Approve"))
    assert world.status() == "http://bank.app.localhost"


def test_a_covered_frame_fails(world):
    user = world.open(FRAME + "<div style='position: fixed; inset: 0'></div>", bank=BANK)
    with pytest.raises(Unmet, match="lands on"):
        user.press(user.frame("Bank").button("Approve"))


def test_odd_frames_do_not_stall_settling(world):
    user = world.open(
        """<iframe></iframe><iframe srcdoc=hi hidden></iframe><iframe sandbox src=/two></iframe>
        <iframe src='http://example.test/'></iframe><iframe hidden src='http://bank.app.localhost/two'></iframe>
        <button onclick='setTimeout(say, 500, 1)'>Go</button><div style='height: 9000px'></div><iframe loading=lazy src=/two></iframe>""",
        two="<p>Two",
    )
    user.press(user.button("Go"))
    assert world.status() == "1"


def test_native_dialogs(world):
    user = world.open(
        "<button onclick='say(confirm(`Sure?`) && prompt(`Name?`, `Ada`))'>Go</button>"
    )
    user.press(user.button("Go"))
    assert (world.status(), user.native_dialogs()) == ("Ada", ["Sure?", "Name?"])
    with user.answering("Bo"):
        user.press(user.button("Go"))
    assert world.status() == "Bo"
    with user.answering(False):
        user.press(user.button("Go"))
    assert world.status() == "false"


@pytest.mark.parametrize(
    "leave",
    [
        lambda user: user.reload(),
        lambda user: user.open("/two"),
        lambda user: user.press(user.link("Away")),
    ],
)
def test_refusing_to_leave(world, leave):
    user = world.open(
        "<input aria-label=Draft><a href=/two>Away</a><script>onbeforeunload = e => e.preventDefault()</script>",
        two="<p>Two",
    )
    user.type(user.field("Draft"), "x")
    with user.answering(False):
        leave(user)
    assert (user.native_dialogs(), user.field("Draft").value()) == (["beforeunload"], "x")


def test_another_person_in_another_time_zone(world):
    user = world.open(
        "<script>say(`${new Date().getHours()} ${localStorage.seen}`); localStorage.seen = 1</script>"
    )
    other = user.another(timezone="Asia/Tokyo")
    other.open("/")
    assert (world.status(), other.role("status").content()) == ("10 undefined", "19 undefined")


def test_acting_before_opening_is_the_judges_fault(world):
    with pytest.raises(RuntimeError, match="open"):
        world.user.press(world.user.button("Go"))


@pytest.mark.parametrize("address", ["http://example.test/", "https://example.test/"])
def test_leaving_the_app_is_the_pages_fault(world, address):
    user = world.open(f"<a href={address}>Away</a>")
    user.press(user.link("Away"))
    assert not user.link("Away").shown()
    with pytest.raises(Unmet, match="a page of the app"):
        user.open(address)


def test_a_key_can_be_held_while_others_are_pressed(world):
    user = world.open(
        "<script>const log = []; onkeydown = onkeyup = (e) => say(log.push(e.type + e.code) && log)</script>"
    )
    with user.holding("Space"):
        user.keys("ArrowUp")
        assert world.status() == "keydownSpace,keydownArrowUp,keyupArrowUp"
    assert world.status().endswith(",keyupSpace")


def test_a_key_can_be_pressed_in_the_middle_of_a_drag(world):
    user = world.open(
        "<p>From</p><p>To</p><script>let state; onmousemove = (e) => state = e.buttons;"
        "onkeydown = () => say(`buttons ${state}`); onmouseup = () => say('let go')</script>"
    )
    with user.dragging(user.text("From"), user.text("To")):
        user.keys("Escape")
        assert world.status() == "buttons 1"
    assert world.status() == "let go"
