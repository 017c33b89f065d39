"""Every way of reading the time or of scheduling work, and random numbers."""

import json
import time

import pytest

from judgefarm_kit.messages import Reply

SCRIPT = [("content-type", "text/javascript")]


def in_worker(code):
    return f"new Worker(URL.createObjectURL(new Blob([{json.dumps(code)}])))"


@pytest.mark.parametrize(
    "reading",
    [
        "Date.now()",
        "+new Date",
        "Date.parse(Date())",
        "+new (class extends Date {})",
        "+new (new Date).constructor",
        "performance.timeOrigin + performance.now()",
        "performance.timeOrigin + performance.mark('m').startTime",
        "performance.timeOrigin + performance.measure('m').duration",
        "performance.timeOrigin + new Event('e').timeStamp",
        "performance.timeOrigin + document.timeline.currentTime",
        "Date.parse(new Intl.DateTimeFormat('en', {dateStyle: 'long', timeStyle: 'medium'}).format().replace('at', '').replace(/\\s/g, ' '))",
        "Temporal.Now.instant().epochMilliseconds",
        "Temporal.Now.plainDateTimeISO().toZonedDateTime('UTC').epochMilliseconds",
        "new File([], 'a').lastModified",
        "Date.parse(document.lastModified)",
        "document.body.appendChild(document.createElement('iframe')).contentWindow.Date.now()",
        f"await new Promise(r => {in_worker('postMessage(Date.now())')}.onmessage = e => r(e.data))",
    ],
)
def test_each_reading_gives_page_time(world, reading):
    start = world.clock.now
    world.open(f"<script>setTimeout(async () => say({reading}), 7000)</script>").wait(10)
    assert int(world.status()) == start + 7000


@pytest.mark.parametrize(
    "waiting",
    [
        "setTimeout('go()', 60000)",
        "AbortSignal.timeout(60000).onabort = go",
        "scheduler.postTask(go, {delay: 60000})",
        "(function next(t) { t >= 60000 ? go() : requestAnimationFrame(next) })()",
        "(function next() { performance.now() >= 60000 ? go() : requestIdleCallback(next) })()",
        "const a = document.body.animate([], 90000); a.startTime = document.timeline.currentTime - 30000; a.onfinish = go",
        in_worker("setTimeout(postMessage, 60000, 0)") + ".onmessage = go",
        in_worker(
            f"{in_worker('setTimeout(postMessage, 60000, 0)')}.onmessage = () => postMessage(0)"
        )
        + ".onmessage = go",
    ],
)
def test_each_way_of_waiting_takes_page_time(world, waiting):
    user = world.open(f"<script>function go() {{ say('now') }} {waiting}</script>")
    user.wait(58.9)
    assert world.status() == "-"
    user.wait(0.2)
    assert world.status() == "now"


def test_a_refresh_takes_page_time(world):
    user = world.open("<meta http-equiv=refresh content='2; url=/two'>", two="<p>Two")
    time.sleep(2.3)
    user.wait(0.9)
    assert user.path() == "/"
    user.wait(0.2)
    assert user.path() == "/two"


def test_an_svg_animation_takes_page_time(world):
    user = world.open(
        "<svg><rect height=9 width=100><animate attributeName=width to=200 dur=10s /></svg>"
    )
    user.wait(4)
    assert user.element("rect").box().width == pytest.approx(150, abs=1)


def test_a_script_that_waits_in_a_loop_sees_time_pass(world):
    world.open(
        "<script>for (const end = Date.now() + 200; Date.now() < end; ); say('done')</script>"
    )
    assert world.status() == "done"


def test_a_workers_requests_are_held_too(world):
    world.pages["/w.js"] = Reply(200, SCRIPT, b"fetch('/api/notes').then(() => postMessage(0))")
    with world.api.hold("GET /api/notes"):
        world.open("<script>new Worker('/w.js').onmessage = () => say('done')</script>")
        assert world.status() == "-"
    assert world.status() == "done"


@pytest.mark.parametrize(
    "worker", ["new Worker('/missing.js')", in_worker("close()"), in_worker("throw 1")]
)
def test_a_worker_that_never_answers_holds_nothing_up(world, worker):
    world.open(f"<script>{worker}.postMessage(0); setTimeout(say, 500, 'done')</script>")
    assert world.status() == "done"


IN_A_MINUTE = "${new Date(Date.now() + 60000).toUTCString()}"


@pytest.mark.parametrize(
    "setting",
    [
        "document.cookie = 'a=1; Max-Age=60'",
        f"document.cookie = `a=1; expires={IN_A_MINUTE}; path=/`",
        "cookieStore.set({name: 'a', value: '1', expires: Date.now() + 60000})",
        "fetch('/age')",
        "fetch('/date')",
    ],
)
def test_a_cookie_expires_in_page_time(world, setting):
    user = world.open(
        f"<script>{setting}</script>",
        age=Reply(200, [("set-cookie", "a=1; Max-Age=60; Path=/")]),
        date=Reply(200, [("Set-Cookie", "a=1; Expires=Wed, 11 Mar 2026 10:01:00 GMT")]),
        other="<script>setInterval(() => say(`[${document.cookie}]`), 500)</script>",
    )
    user.open("/other")
    user.wait(57)
    assert world.status() == "[a=1]"
    user.wait(2)
    assert world.status() == "[]"


def test_a_cookie_is_deleted_by_a_date_in_the_past(world):
    world.open(
        "<script>document.cookie = 'a=1'; document.cookie = 'b=2'; document.cookie = `a=; expires=${new Date(Date.now() - 1000)}`; say(document.cookie)</script>"
    )
    assert world.status() == "b=2"


DRAW = "[Math.random(), crypto.randomUUID(), crypto.getRandomValues(new Uint32Array(1))].join()"


def test_random_numbers_repeat_from_attempt_to_attempt_and_nowhere_else(world):
    def draws():
        user = world.open(
            f"<script>post({DRAW}); for (const _ of [1, 2]) {in_worker(f'postMessage({DRAW})')}.onmessage = e => post(e.data)</script>"
        )
        with user.settling(0):
            user.reload()
            user.another().open("/")
        notes, world.data["notes"] = world.notes(), []
        return sorted(notes)

    start, first = world.clock.now, draws()
    assert len({part for note in first for part in note.split(",")}) == 9 * 3
    world.stage.start_over(start)
    assert draws() == first


def test_random_numbers_are_spread_evenly(world):
    world.open(
        "<script>const n = Array(10).fill(0); for (let i = 0; i < 1e5; i++) n[Math.floor(Math.random() * 10)]++; say(n)</script>"
    )
    assert all(9600 < int(count) < 10400 for count in world.status().split(","))
