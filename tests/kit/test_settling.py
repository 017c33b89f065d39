"""The page's clock, its requests, and what counts as settled."""

import socket
import time

import pytest

from judgefarm_kit import Unmet, expect
from judgefarm_kit.messages import Reply
from judgefarm_kit.unmet import Runaway


def pressed(world, script, extra="", **pages):
    user = world.open(
        f"{extra}<button id=b>Go</button><script>b.onclick = async () => {{ {script} }}</script>",
        **pages,
    )
    user.press(user.button("Go"))
    return user


def test_a_duplicate_request_sent_300_ms_late_fails(world):
    pressed(world, "post('a'); setTimeout(() => post('a'), 300)")
    with pytest.raises(Unmet) as failure:
        expect(lambda: world.api.count("notes"), "notes").to_equal(1)
    assert (failure.value.expected, failure.value.observed) == ("notes: 1", "2")


@pytest.mark.parametrize("delay", [300, 3500])
def test_a_correct_result_shown_late_passes(world, delay):
    pressed(world, f"await post('a'); setTimeout(() => say('saved'), {delay})")
    assert expect(world.status).to_equal("saved") == "saved"


def test_a_result_that_takes_too_long_fails(world):
    pressed(world, "setTimeout(() => say('saved'), 4500)")
    with pytest.raises(Unmet):
        expect(world.status).to_equal("saved")


def test_a_result_that_is_right_only_for_a_moment_fails(world):
    pressed(world, "say('saved'); await post('a'); setTimeout(() => say('lost'), 200)")
    with pytest.raises(Unmet, match="lost"):
        expect(world.status).to_equal("saved")


@pytest.mark.parametrize(
    "forever",
    [
        "setInterval(() => fetch('/api/notes'), 100)",
        "(async () => { for (;;) await fetch('/api/notes') })()",
        "(function grow() { for (const _ of [1, 2]) fetch('/api/notes').then(grow) })()",
        "(function spin() { b.style.left = Math.random() + 'px'; requestAnimationFrame(spin) })()",
        "(async () => { for (;;) await new Promise(r => setTimeout(r)) })()",
        "const c = new MessageChannel(); c.port1.onmessage = () => c.port2.postMessage(0); c.port2.postMessage(0)",
        "b.animate({rotate: ['0deg', '1deg']}, {duration: 100, iterations: Infinity})",
    ],
)
def test_a_page_that_never_rests_still_settles(world, forever):
    start = world.clock.now
    pressed(world, f"{forever}; setTimeout(() => say('done'), 900)")
    assert world.status() == "done"
    assert world.clock.now - start == 2080


def test_a_storm_of_requests_is_paced_by_page_time_and_starves_no_other(world):
    user = world.open(
        "<script>(async () => { for (;;) await fetch('/api/notes') })()</script><input aria-label=Note onchange='post(value)'>"
    )
    before, start = len(world.api.requests("GET /api/notes")), world.clock.now
    user.type(user.field("Note"), "hello")
    user.keys("Tab")
    assert world.notes() == ["hello"]
    assert (
        40
        <= len(world.api.requests("GET /api/notes")) - before
        <= (world.clock.now - start) / 50 + 1
    )


def test_polling_is_counted_exactly(world):
    user = world.open("<script>setInterval(() => fetch('/api/notes'), 2000)</script>")
    user.wait(59)
    assert len(world.api.requests("GET /api/notes")) == 30


def test_a_page_that_reloads_for_ever_fails(world):
    with pytest.raises(Runaway, match="again and again"):
        world.open("<script>onload = () => location.reload()</script>")


@pytest.mark.parametrize(
    "work",
    [
        "await (await fetch('/api/notes')).json()",
        "await (await fetch('/api/notes')).body.getReader().read()",
        "await new Promise(r => { const x = new XMLHttpRequest; x.open('GET', '/api/notes'); x.onload = r; x.send() })",
        "await new Promise(r => { const f = new FileReader; f.onload = r; f.readAsText(new Blob(['x'.repeat(1e7)])) })",
        "await new Promise(r => { const o = indexedDB.open('d'); o.onupgradeneeded = () => o.result.createObjectStore('s'); o.onsuccess = () => { const t = o.result.transaction('s', 'readwrite'); t.objectStore('s').put(1, 1); t.oncomplete = r } })",
        "await new Promise(r => { const w = new Worker(URL.createObjectURL(new Blob(['onmessage = () => setTimeout(postMessage, 150, 1)']))); w.onmessage = r; w.postMessage(0) })",
        "await crypto.subtle.digest('SHA-256', new Uint8Array(3e7))",
        "await b.animate({opacity: [1, .5]}, 600).finished",
        "await new Promise(r => { b.ontransitionend = r; b.style.transition = 'color .4s'; b.style.color = 'red' })",
        "await new Promise(r => new IntersectionObserver(r).observe(b))",
        "await new Promise(r => { history.pushState(0, '', '/x'); onpopstate = r; history.back() })",
        "await document.startViewTransition(() => b.append('!')).finished",
        "await fetch('http://example.test/').catch(() => 0)",
        "await new Promise(r => { const i = new Image; i.onerror = r; i.src = '/slow' })",
        "await new Promise(r => { const i = new Image; i.onerror = r; i.srcset = '/slow' })",
        "await new Promise(r => { const i = document.body.appendChild(new Image); i.onerror = r; i.setAttribute('src', '/slow') })",
        "await new Promise(r => { const s = document.body.appendChild(document.createElement('p')).attachShadow({mode: 'closed'}); s.innerHTML = '<img src=/slow>'; s.firstChild.onerror = r })",
        "await new Promise(r => { const s = document.createElement('script'); s.onerror = r; s.src = '/slow'; document.head.append(s) })",
    ],
)
def test_settling_waits_for_the_pages_work(world, work):
    pressed(world, f"{work}; setTimeout(() => say('done'), 100)", slow=lambda: time.sleep(0.3))
    assert world.status() == "done"


FOLDER = "const d = await navigator.storage.getDirectory(), f = await d.getFileHandle('f', {create: true})"


@pytest.mark.parametrize(
    "work",
    [
        "await navigator.locks.request('a', () => 0)",
        "await navigator.locks.request('a', {ifAvailable: true}, async () => 0)",
        "await Promise.all([1, 2, 3].map(() => navigator.locks.request('a', () => 0)))",
        "await navigator.locks.query()",
        "await indexedDB.databases()",
        f"{FOLDER}; const w = await f.createWritable(); await w.write('x'); await w.close(); await (await f.getFile()).text()",
        f"{FOLDER}; for await (const [name] of d) await d.removeEntry(name)",
        "await (await navigator.storageBuckets.open('b')).estimate()",
        "await navigator.mediaDevices.enumerateDevices()",
        "await navigator.userAgentData.getHighEntropyValues(['model'])",
        "await Notification.requestPermission()",
        "await new Promise(r => navigator.geolocation.getCurrentPosition(r, r))",
        "await new OfflineAudioContext(1, 8000, 8000).startRendering()",
        "for (let m = 0; m < 30; m++) await crypto.subtle.digest('SHA-256', new Uint8Array(1e5))",
    ],
)
def test_a_long_chain_of_the_browser_s_work_takes_no_page_time(world, work):
    chain = f"for (let n = 0; n < 40; n++) {{ {work} }}"
    start = "await new Promise(r => setTimeout(r, 500)); const t = Date.now()"
    pressed(world, f"{start}; {chain}; say(`${{Date.now() - t}} ms`)")
    assert world.status() == "0 ms"


def test_a_lock_passes_to_another_tab_at_the_instant_of_its_release(world):
    hold = "() => (post(Date.now()), new Promise(r => setTimeout(r, 5000)))"
    user = world.open(f"<script>navigator.locks.request('a', {hold})</script>")
    user.new_tab("/")
    user.new_tab("/")
    user.wait(20)
    times = [int(note) for note in world.notes()]
    assert [time - times[0] for time in times] == [0, 5000, 10_000]


@pytest.mark.parametrize(
    ("markup", "send"),
    [
        ("<iframe src=/other></iframe>", "frames[0].postMessage(0)"),
        ("<iframe src=/other></iframe>", "new BroadcastChannel('c').postMessage(0)"),
        (
            "<script>w = new Worker(URL.createObjectURL(new Blob([`{}`])))</script>",
            "w.postMessage(0)",
        ),
    ],
)
def test_a_message_from_a_timer_arrives_at_that_timer_s_time(world, markup, send):
    note = "() => fetch(new URL('/api/notes', origin), {method: 'POST', body: Date.now()})"
    receive = f"c = new BroadcastChannel('c'); onmessage = c.onmessage = {note}"
    script = f"post(Date.now()); setTimeout(() => {send}, 9000)"
    user = pressed(world, script, markup.format(receive), other=f"<script>{receive}</script>")
    user.wait(20)
    set_at, received_at = map(int, world.notes())
    assert received_at - set_at == 9000


def test_work_that_itself_waits_for_a_request_does_not_hang(world):
    feed = "async start(stream) { await post('a'); stream.close() }"
    pressed(world, f"await new Response(new ReadableStream({{ {feed} }})).text(); say('done')")
    assert world.status() == "done"


def test_a_toast_that_css_times_follows_page_time(world):
    style = "<style>@keyframes life { to { opacity: .9 } } p { animation: life 5s }</style>"
    user = pressed(
        world,
        "b.insertAdjacentHTML('afterend', '<p onanimationend=this.remove()>Saved</p>')",
        style,
    )
    user.wait(3.9)
    assert user.text("Saved").shown()
    user.wait(0.2)
    assert not user.text("Saved").shown()


def test_a_page_can_tell_that_it_was_reloaded(world):
    how = "`${performance.getEntriesByType('navigation')[0].type} ${performance.navigation.type}`"
    user = world.open(f"<h1></h1><script>document.querySelector('h1').append({how})</script>")
    assert user.heading().content() == "navigate 0"
    user.reload()
    assert user.heading().content() == "reload 1"


def test_page_and_server_share_one_clock_across_reloads_and_tabs(world):
    page = "<script>post(Date.now())</script>"
    user = world.open(page, other=f"<iframe src='/'></iframe>{page}")
    user.wait(3600)
    user.reload()
    user.new_tab("/other")
    notes = world.api.rows("notes")
    assert [int(note["text"]) for note in notes] == [note["at"] for note in notes]
    assert [note["at"] - notes[0]["at"] for note in notes] == [0, 3_601_000, 3_602_000, 3_602_000]
    assert world.api.now().isoformat() == "2026-03-11T11:00:03+00:00"


def test_requests_are_answered_in_the_order_they_were_made(world):
    pressed(world, "post('x'.repeat(900000)); post('b'); post('c')")
    assert [note[0] for note in world.notes()] == ["x", "b", "c"]


def test_held_requests_wait_and_can_be_released_out_of_order(world):
    with world.api.hold("POST /api/notes") as held:
        user = pressed(world, "for (const n of 'ab') post(n).then(() => say(n))")
        user.wait(60)
        assert [request.body for request in held.requests] == [b"a", b"b"]
        assert (world.notes(), world.status()) == ([], "-")
        held.release(-1)
        assert world.status() == "b"
    assert (world.notes(), world.status()) == (["b", "a"], "a")


def test_a_held_reply_is_stale(world):
    with world.api.hold("GET /api/notes", reply_only=True):
        pressed(world, "fetch('/api/notes').then(r => r.text()).then(say); post('new')")
    assert (world.notes(), world.status()) == (["new"], "[]")


def test_one_held_get_does_not_block_the_same_get(world):
    with world.api.hold("GET /api/notes") as held:
        pressed(world, "for (const n of 'ab') fetch('/api/notes').then(() => say(n))")
        held.release(1)
        assert world.status() == "b"


def test_more_held_requests_than_connections(world):
    with world.api.hold("POST /api/notes"):
        pressed(world, "await Promise.all([...'abcdefghij'].map(n => post(n))); say('done')")
        assert world.notes() == []
    assert (sorted(world.notes()), world.status()) == (list("abcdefghij"), "done")


def test_a_slow_server_still_stores_what_the_page_gave_up_on(world):
    with world.api.hold("POST /api/notes"):
        pressed(world, "post('a', {signal: AbortSignal.timeout(500)}).catch(e => say(e.name))")
        assert world.status() == "TimeoutError"
    assert world.notes() == ["a"]


def test_a_request_aborted_at_once_never_counts(world):
    pressed(
        world,
        "const c = new AbortController; post('a', {signal: c.signal}).catch(() => 0); c.abort(); post('b')",
    )
    assert world.notes() == ["b"]


def test_failures_by_status_and_by_network(world):
    with (
        world.api.fail("POST /api/notes", status=409, times=1),
        world.api.fail("* /api/**", status=0, times=1),
    ):
        pressed(
            world,
            "const a = await post('a'); const b = await post('b').catch(e => e); await post('c'); say(`${a.status} ${b.name}`)",
        )
    assert (world.status(), world.notes()) == ("409 TypeError", ["c"])
    assert len(world.api.requests("POST /api/notes")) == 3


def test_a_redirected_request_is_answered(world):
    pressed(
        world,
        "say(await (await fetch('/old')).text())",
        old=Reply(307, [("location", "/api/notes")]),
    )
    assert world.status() == "[]"


def test_an_exception_in_the_server_is_no_failure_of_the_page(world):
    del world.data["notes"]
    with pytest.raises(KeyError):
        pressed(world, "post('a')")


def test_an_exception_in_a_timer_is_the_pages_own(world):
    user = pressed(
        world, "setTimeout(() => { throw new Error('boom') }, 10); setTimeout(() => say('on'), 20)"
    )
    assert (user.errors(), world.status()) == (["boom"], "on")


def test_the_page_reaches_no_other_server(world):
    with socket.create_server(("127.0.0.1", 0)) as other:
        address = f"127.0.0.1:{other.getsockname()[1]}"
        user = pressed(
            world,
            f"""new Image().src = 'http://{address}/i'; navigator.sendBeacon('http://{address}/b');
            new WebSocket('ws://{address}/w'); open('http://{address}/p');
            await fetch('/away').catch(() => 0); await fetch('http://{address}/f').catch(() => say('refused'))""",
            away=Reply(302, [("location", f"http://{address}/r")]),
        )
        user.wait(1)
        assert world.status() == "refused"
        other.setblocking(False)
        with pytest.raises(BlockingIOError):
            other.accept()
    assert f"GET http://{address}/f" in world.proxy.refused


def test_a_mistyped_field_or_route_is_the_judges_fault(world):
    world.data["notes"].append({"text": "a"})
    with pytest.raises(KeyError, match="txet"):
        world.api.count("notes", txet="a")
    with pytest.raises(ValueError, match="not a route"):
        world.api.requests("/api/notes")


def test_a_page_hears_of_its_own_scrolling_before_its_next_timer(world):
    user = world.open("""
        <div style="height: 50px; overflow: auto"><p style="height: 900px"></div><output></output>
        <script>
          const [pane, heard] = [document.querySelector("div"), []];
          pane.onscroll = () => heard.push(pane.scrollTop);
          for (const step of [1, 2, 3]) setTimeout(() => (pane.scrollTop = step), 2000 + step);
          setTimeout(() => (document.querySelector("output").value = `Heard ${heard}.`), 2010);
        </script>""")
    user.wait(2)
    assert user.text("Heard").content() == "Heard 1,2,3."


@pytest.mark.parametrize("action", ["keys", "write", "press"])
def test_no_action_falls_in_the_millisecond_in_which_its_control_appears(world, action):
    user = world.open("""<body><script>
        setTimeout(() => {
          const [button, drawn] = [document.body.appendChild(document.createElement("button")), Date.now()];
          button.textContent = "New";
          button.onkeydown = button.onpointerdown = () => (button.textContent = `After ${Date.now() - drawn}`);
          button.focus();
        }, 3000);
        </script>""")
    user.wait(2)
    getattr(user, action)(user.button("New") if action == "press" else "a")
    assert user.button().content() == "After 1"
