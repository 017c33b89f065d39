"""Sockets, streams and long polls, with a mock API and with an app's own server."""

import shutil
import sys

import psutil
import pytest

from apps import NAME, SHOW, VITE, OwnApp, outcomes_of
from support import ROOT

LIVE = ROOT / "tests/live-catalog"
COMMANDS = 'builder = "commands"\neditable = ["."]\n[commands]\n'
# It keeps its count in a file, through a process that has left its parent, as a database does.
COUNTER = """
import http.server, os, pathlib, time

class Handler(http.server.SimpleHTTPRequestHandler):
    def do_POST(self):
        time.sleep(float(self.rfile.read(int(self.headers["content-length"]))))
        with (file := pathlib.Path.home() / "count").open("a") as count:
            count.write("x")
        self.send_response(200)
        self.end_headers()
        self.wfile.write(f"Saved {len(file.read_text())}".encode())

if not os.fork():
    os.setsid()
    os.fork() and os._exit(0)
    os.execvp("sleep", ["sleep", "98765"])
http.server.ThreadingHTTPServer(("127.0.0.1", int(os.environ["PORT"])), Handler).serve_forever()
"""
SAVES = """<h1>Idle</h1><button>Save</button><script>
const heading = document.querySelector("h1");
document.querySelector("button").onclick = async () => {
  heading.textContent = "Saving";
  const reply = await fetch("/save", { method: "POST", body: location.hash.slice(1) || "0" });
  heading.textContent = reply.ok ? await reply.text() : "Refused";
};
</script>"""


@pytest.mark.parametrize("task", ["chat", "chat-server"])
@pytest.mark.parametrize("repeat", [1, pytest.param(20, marks=pytest.mark.thorough)])
def test_a_chat_settles_in_every_way_that_it_talks(cli, task, repeat):
    shutil.copytree(LIVE, cli.catalog, dirs_exist_ok=True)
    batch = cli.json("selftest", task, "--bare", "--repeat", repeat)
    assert [(case["as_expected"], case["unstable"]) for case in batch["cases"]] == [
        (True, False)
    ] * 2


def test_a_mock_apis_stream_follows_page_time(cli):
    shutil.copytree(LIVE, cli.catalog, dirs_exist_ok=True)
    first = 'expect(listed(user, "letters")[0][0], "the first letter").to_equal("a")'
    cli.edit("tasks/chat/judge.py", first, 'expect(listed(user, "letters")).to_equal(["a", "b"])')
    assert cli.json("judge", "chat", LIVE / "tasks/chat/reference.patch")["status"] == "pass"


def test_an_exception_in_a_mock_apis_socket_is_an_error(cli):
    shutil.copytree(LIVE, cli.catalog, dirs_exist_ok=True)
    cli.edit("apps/chat/mock-api/__init__.py", "            say(text)", "            say()")
    verdict = cli.json("judge", "chat", LIVE / "tasks/chat/reference.patch", status=3)
    assert "TypeError" in verdict["reason"]


def test_a_python_back_end_can_be_held_and_starts_fresh(tmp_path):
    judge = """user.open("/")
with api.fail("POST /save"):
    user.press(user.button("Save"))
user.see(user.heading("Refused"))
with api.hold("POST /save"):
    user.press(user.button("Save"))
    user.see(user.heading("Saving"))
user.see(user.heading("Saved 1"))
user.open("/?slow#0.5")
user.press(user.button("Save"))
expect(user.heading().content(), "the heading after a slow reply").to_equal("Saved 2")"""
    files = {"server.py": COUNTER, "index.html": SAVES}
    settings = f'{COMMANDS}serve = "{sys.executable} server.py"'
    app = OwnApp(tmp_path, files, judge, lock=None, settings=settings)
    assert outcomes_of(app.judge({}, {"note": ""})) == ["pass", "pass"]
    running = [each.info["cmdline"] for each in psutil.process_iter(["cmdline"])]
    assert ["sleep", "98765"] not in running


@pytest.mark.thorough
def test_a_case_that_reaches_its_deadline_keeps_its_evidence(cli):
    judge = 'user.open("/")\nwhile True:\n    try:\n        __import__("time").sleep(1)\n    except Exception:\n        pass'
    script = f'console.log("so far"); {SHOW}"Live"'
    OwnApp(
        cli.catalog, {"src/main.js": script}, judge, settings=f"{VITE}limits.deadline_seconds = 12"
    )
    verdict = cli.json("judge", NAME, "-", status=3)
    assert (verdict["fault"], set(verdict["evidence"])) == (
        "deadline",
        {"screenshot", "console", "requests", "steps"},
    )
    assert "so far" in (cli.folder / verdict["evidence"]["console"]).read_text()
