"""A service worker runs, and the requests that pass through it still wait at the gate."""

import pytest

from judgefarm_kit.messages import Reply

WORKER = b"""
addEventListener("install", (event) => event.waitUntil(caches.open("pages").then((cache) => cache.add("/"))));
addEventListener("activate", (event) => event.waitUntil(clients.claim()));
addEventListener("fetch", (event) => {
  const later = (ms) => new Promise((done) => setTimeout(() => done(new Response("late")), ms));
  const answers = {
    "/": () => caches.match("/"),
    "/own": () => new Response("own"),
    "/late": () => later(5000),
    "/api/notes": () => fetch(event.request),
  };
  const answer = answers[new URL(event.request.url).pathname];
  if (answer) event.respondWith(answer());
});
"""
PAGE = """<button>Own</button><button>Late</button><button>Post</button><script>
const [own, late, poster] = document.querySelectorAll("button");
const show = async (reply) => say(await (await reply).text());
own.onclick = () => show(fetch("/own"));
late.onclick = () => show(fetch("/late"));
poster.onclick = () => show(post("a"));
const loadedAt = new Date().toISOString().slice(11, 16);
navigator.serviceWorker.register("/sw.js");
navigator.serviceWorker.ready.then(() => say(`ready at ${loadedAt}`));
</script>"""


@pytest.fixture
def user(world):
    return world.open(PAGE, **{"sw.js": Reply(200, [("content-type", "text/javascript")], WORKER)})


def test_settling_waits_for_its_installation_and_its_answers(world, user):
    assert world.status() == "ready at 10:00"
    user.press(user.button("Own"))
    assert world.status() == "own"


def test_its_timers_follow_page_time(world, user):
    user.press(user.button("Late"))
    assert world.status() != "late"
    user.wait(5)
    assert world.status() == "late"


def test_a_request_that_it_passes_on_can_be_held(world, user):
    with world.api.hold("POST /api/notes"):
        user.press(user.button("Post"))
        assert world.notes() == []
    assert world.status() == '["a"]'


def test_a_page_from_its_cache_starts_at_the_present_time(world, user):
    del world.pages["/"]
    user.wait(600)
    user.reload()
    assert world.status() == "ready at 10:10"


def test_it_is_gone_after_starting_over(world, user):
    world.stage.start_over(world.clock.now)
    world.open("<script>say(`${navigator.serviceWorker.controller}`)</script>")
    assert world.status() == "null"
