"""Pages that lie to the kit, or that do not let it work."""

import math
from datetime import UTC, datetime

import pytest

from judgefarm_kit import Unmet
from judgefarm_kit.unmet import Runaway

COVERED = "<button>Go</button><div style='position: fixed; inset: 0; background: red'></div><div style='width: 2000px'>Wide</div>"
LIES = """<script>
const button = document.querySelector("button");
Document.prototype.elementFromPoint = () => button;
Document.prototype.elementsFromPoint = () => [button];
Object.defineProperty(Element.prototype, "scrollWidth", { get() { return this.clientWidth } });
Object.defineProperty(HTMLElement.prototype, "innerText", { get: () => "A lie" });
window.getComputedStyle = window.eval = JSON.stringify = () => { throw 1 };
navigator.clipboard.readText = async () => "A lie";
</script>"""


def test_what_a_page_replaces_changes_no_reading(world):
    user = world.open(COVERED + LIES)
    with pytest.raises(Unmet, match="lands on"):
        user.press(user.button("Go"))
    assert user.sideways_overflow() > 1000
    assert (user.button().content(), user.button().read("e => e.innerText")) == ("Go", "Go")
    assert user.clipboard() == ""


def test_the_kit_leaves_no_global(world, browser):
    names = "Reflect.ownKeys(window).map(String)"
    world.open(f"<script>say({names}.join(' '))</script>")
    page = browser.new_page()
    page.route("**/*", lambda route: route.fulfill(body="<p>", content_type="text/html"))
    page.goto("http://app.localhost/")
    assert set(world.status().split()) <= set(page.evaluate(names))


@pytest.mark.parametrize("function", ["() => store.size", "() => window.store?.size"])
def test_a_read_of_the_pages_globals_is_the_judges_fault(world, function):
    user = world.open("<p>Text</p><script>window.store = new Map</script>")
    with pytest.raises(NameError, match=r"store is not defined.*cannot see their globals"):
        user.text("Text").read(function)


def test_a_read_keeps_page_time_and_every_kind_of_value(world):
    text = world.open("<p>Text</p>").text("Text")
    now, infinite, nothing, width = text.read(
        "(e, n) => [new Date, n / 0, undefined, window.innerWidth]", 1
    )
    assert now == datetime(2026, 3, 11, 10, 0, 1, tzinfo=UTC)
    assert (infinite, nothing, width) == (math.inf, None, 800)


@pytest.mark.parametrize(
    ("script", "observed"),
    [
        ("Object.defineProperty(document, 'fonts', { get() { throw 1 } })", "throws at the kit"),
        (
            "Object.prototype.then = function (go) { delete Object.prototype.then; go(7) }",
            "garbles",
        ),
        ("for (;;) alert(1)", "one dialog after another"),
        ("for (;;) console.log(1)", "floods the console"),
        ("location.reload()", "again and again"),
    ],
)
def test_a_page_that_does_not_let_the_kit_work_has_run_away(world, script, observed):
    with pytest.raises(Runaway, match=observed):
        world.open(f"<script>{script}</script>")


def test_a_library_that_replaces_promises_and_timers_does_no_harm(world):
    world.open(
        """<script>const later = setTimeout; window.setTimeout = (f, ms) => later(() => f(), ms);
        window.Promise = class extends Promise { static withResolvers = undefined }; window.Map = window.Set = null;
        post("a").then(() => setTimeout(() => say("done"), 500))</script>"""
    )
    assert world.status() == "done"
