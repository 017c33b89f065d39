import json
import shutil
import signal
from urllib.request import Request, urlopen

import pytest

from judgefarm.model.tree import Tree
from judgefarm.toolchain.git import git
from support import TASK, alive, wait_until


def fix(workspace):
    """Solve the task in a new file, which git does not track."""
    (workspace / "src/point.js").write_text(
        "export const pointOf = (e) => [e.offsetX, e.offsetY];\n"
    )
    main = workspace / "src/main.js"
    text = main.read_text().replace("[event.clientX, event.clientY]", "pointOf(event)")
    main.write_text(f'import {{ pointOf }} from "./point.js";\n{text}')


@pytest.fixture
def workspace(cli):
    cli.run("checkout", TASK, "my work")
    return cli.folder / "my work"


def test_history_holds_no_trace_of_the_unseeded_app(cli):
    cli.run("checkout", TASK, "ws", "--reference")
    workspace = cli.folder / "ws"
    assert git(workspace, "rev-list", "--all", "--count") == b"1\n"
    assert git(workspace, "status", "--short") == b" M src/main.js\n"
    assert b"offsetX" not in git(workspace, "cat-file", "--batch-all-objects", "--batch")
    assert not (workspace / "app.toml").exists()


def test_a_folder_is_read_as_files_whatever_its_git_state(cli, workspace):
    fix(workspace)
    first = cli.json("judge", TASK, workspace)
    git(workspace, "add", "--all")
    assert cli.json("judge", TASK, "-", stdin=git(workspace, "diff", "HEAD"))["key"] == first["key"]
    shutil.rmtree(workspace / ".git")
    (workspace / "node_modules/x").mkdir(parents=True)
    (workspace / "src/.DS_Store").write_text("x")
    assert cli.json("judge", TASK, workspace)["key"] == first["key"]


def test_changes_outside_the_editable_paths_are_named(cli, workspace):
    (workspace / "package.json").write_text("{}")
    (workspace / "dist").mkdir()
    (workspace / "dist/big.js").write_bytes(bytes(21_000_000))
    assert cli.json("judge", TASK, workspace, status=1)["ignored"] == ["dist/", "package.json"]


def test_links_and_large_files_are_refused(cli, workspace):
    (workspace / "src/link").symlink_to(cli.catalog)
    assert "src/link is a link" in cli.json("judge", TASK, workspace, status=1)["reason"]
    (workspace / "src/link").unlink()
    (workspace / "src/big").write_bytes(bytes(20_000_001))
    assert "20 MB" in cli.json("judge", TASK, workspace, status=1)["reason"]


@pytest.mark.thorough
def test_a_workspace_from_before_the_app_changed_still_passes(cli, workspace):
    fix(workspace)
    before = cli.json("judge", TASK, workspace)
    (cli.catalog / "apps/sketch/src/main.js").rename(cli.catalog / "apps/sketch/src/start.js")
    cli.edit("apps/sketch/index.html", "main.js", "start.js")
    for patch in ("seed", "reference"):
        cli.edit(f"tasks/{TASK}/{patch}.patch", "main.js", "start.js")
    from_history = cli.json("judge", TASK, workspace, "--store", "another")
    shutil.rmtree(workspace / ".git")
    from_store = cli.json("judge", TASK, workspace)
    assert from_history["key"] == from_store["key"]
    # The regression checks go by today's reference. All else is as it was.
    assert from_store["inputs"] | {"regression": None} == before["inputs"] | {"regression": None}
    assert "earlier base" in cli.run("judge", TASK, workspace, "--store", "third", status=2).stderr


def test_a_workspace_of_another_task_is_bad_input(cli, workspace):
    assert f"of the task '{TASK}'" in cli.run("judge", "double-submit", workspace, status=2).stderr


@pytest.mark.thorough
def test_serve_and_the_judge_starts_from_fresh_data(cli):
    cli.run("checkout", "double-submit", "ws", "--reference")
    server = cli.start("serve", "double-submit", "ws", "--port", "0", "--scenario", "default")
    try:
        address = server.stdout.readline().decode().strip()
        assert address.startswith("http://localhost:"), server.stderr.read()
        assert b"createRoot" in urlopen(f"{address}src/main.tsx").read()
        added = Request(
            f"{address}api/tasks", b'{"title": "Buy ink"}', {"content-type": "application/json"}
        )
        assert json.load(urlopen(added))["title"] == "Buy ink"
        verdict = cli.json("judge", "double-submit", "ws")
        assert (verdict["status"], verdict["ignored"]) == ("pass", [])
        processes = cli.processes()
    finally:
        server.send_signal(signal.SIGINT)
        server.communicate()
    wait_until(lambda: not alive(processes), seconds=20)
    assert server.returncode == 0


def test_serve_runs_none_of_the_workspaces_code_and_follows_its_edits(cli):
    cli.edit("apps/sketch/app.toml", "editable = [", 'editable = ["postcss.config.cjs", ".env", ')
    cli.run("checkout", TASK, "ws")
    trap = f'process.getBuiltinModule("fs").writeFileSync("{cli.folder}/ran", "");\n'.encode()
    traps = [
        "vite.config.js",
        "vite.config.mjs",
        "postcss.config.cjs",
        "node_modules/vite/index.js",
    ]
    Tree(dict.fromkeys(traps, trap) | {"src/a.css": b"a { color: red }"}).write(cli.folder / "ws")
    address = cli.start("serve", TASK, "ws", "--port", "0").stdout.readline().decode().strip()
    assert b"color: red" in urlopen(f"{address}src/a.css").read()
    Tree({".env": b"A=1", "src/a.css": b"a { color: blue }"}).write(cli.folder / "ws")
    wait_until(lambda: b"color: blue" in urlopen(f"{address}src/a.css").read())
    assert not (cli.folder / "ran").exists()


@pytest.mark.thorough
def test_new_makes_a_working_task_and_records_workspaces(cli):
    cli.run("new", "notice", "--app", "sketch")
    assert cli.json("selftest", "notice")["ok"]
    assert "exists" in cli.run("new", "notice", status=2).stderr

    cli.run("checkout", "notice", "ws")
    page = cli.folder / "ws/index.html"
    seeded = page.read_text().replace("<h1>Sketch", "<h1>Sketchy")
    page.write_text(seeded)
    cli.run("new", "notice", "--seed", "ws")
    page.write_text(seeded.replace("Sketchy", "Preview build"))
    cli.run("new", "notice", "--reference", "ws")
    page.write_text(seeded.replace("<h1>Sketchy", "<h1 hidden>Preview build"))
    cli.run(
        "new",
        "notice",
        "--variant",
        "hidden",
        "ws",
        "--at",
        "notice_shown",
        "--from-ticket",
        "--why",
        'It is "hidden" \\ \x7f😀',
    )
    assert cli.json("selftest", "notice")["ok"] and cli.json("audit", "notice")["ok"]
    (variant,) = cli.json("tasks", "notice")[0]["variants"]
    assert (variant["why"], variant["from_ticket"]) == ('It is "hidden" \\ \x7f😀', True)
