"""Live workspaces, for an agent loop of the user's own."""

import shutil
import sys
from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest
from playwright.sync_api import expect, sync_playwright

import judgefarm
from judgefarm.catalog.catalog import Catalog
from support import ROOT, SAMPLE, TASK, alive, wait_until


def test_an_agent_edits_sees_its_edit_at_once_and_is_judged(client):
    solved = Catalog([SAMPLE]).task(TASK).solved.files["src/main.js"].decode()
    with client.workspace(TASK) as workspace, sync_playwright() as playwright:
        [page] = playwright.chromium.connect_over_cdp(workspace.cdp_url).contexts[0].pages
        assert page.url == workspace.url
        assert (len(workspace.prompts), workspace.judge().status) == (1, "fail")
        for title in ("one", "two"):
            (workspace.path / "src/main.js").write_text(f"document.title = {title!r};\n{solved}")
            httpx.get(workspace.url, headers={"accept": "text/html"}, trust_env=False)
            assert repr(title) in httpx.get(f"{workspace.url}src/main.js", trust_env=False).text
        expect(page).to_have_title("two", timeout=60_000)
        assert workspace.judge().status == "pass"
        shutil.rmtree(workspace.path)
        assert workspace.judge().first_failed == "applies"
    with pytest.raises(RuntimeError, match="closed"):
        workspace.judge()


def test_each_of_several_has_its_own_files_and_data():
    with judgefarm.Client(store=None) as client, ThreadPoolExecutor() as threads:
        first, second = threads.map(client.workspace, ["double-submit"] * 2)
        httpx.post(
            f"{first.url}api/tasks", json={"title": "Only here"}, trust_env=False
        ).raise_for_status()
        lists = [
            httpx.get(f"{each.url}api/tasks", trust_env=False).text for each in (first, second)
        ]
        assert ["Only here" in each for each in lists] == [True, False]
        assert not list(first.path.rglob("judge.py"))
    assert not first.path.exists() and not second.path.exists()


OPENS_ONE = """
import sys, judgefarm

client = judgefarm.Client(catalogs=[sys.argv[1]])
with client.workspace(sys.argv[2]) as workspace:
    print("open", flush=True)
    sys.stdin.readline()
print("closed", flush=True)
sys.stdin.readline()
"""


@pytest.mark.parametrize("ending", ["closed", "killed"])
def test_nothing_is_left_behind(cli, ending):
    (temporary := cli.folder / "tmp").mkdir()
    cli.program = [sys.executable, "-c", OPENS_ONE]
    program = cli.start(SAMPLE, TASK, env={"TMPDIR": str(temporary)})
    assert program.stdout.readline() == b"open\n", program.stderr.read()
    started = [each for each in cli.processes() if each.pid != program.pid]
    assert len(started) > 3 and list(temporary.iterdir())
    if ending == "killed":
        program.kill()
    else:
        program.stdin.write(b"\n")
        program.stdin.flush()
        assert program.stdout.readline() == b"closed\n"
    wait_until(lambda: not alive(started) and not list(temporary.iterdir()))


def test_a_command_app_needs_consent():
    with (
        judgefarm.Client(store=None, catalogs=[ROOT / "tests/command-catalog"]) as client,
        pytest.raises(judgefarm.InputError, match="bare=True"),
    ):
        client.workspace("count-members")
