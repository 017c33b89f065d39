"""From a repository to a first verdict: init, pin and new --from-commit."""

import threading
import tomllib
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest

from apps import NAME, PAGE, SHOW, OwnApp, locked, tree_of
from commands import commit_all
from judgefarm.catalog.catalog import Catalog

SPEC = """import { test, expect } from "@playwright/test";
test("opens", ({ page }) => page.goto("/"));
test("is live", async ({ page }) => { await page.goto("/"); expect(await page.textContent("h1")).toBe("Live"); });"""


@pytest.fixture
def shop(cli):
    """A repository, in which the commands run without a catalog of their own."""
    cli.folder = cli.folder / "shop"
    del cli.env["JUDGEFARM_CATALOG"]
    files = {"index.html": PAGE, "src/main.js": "", "playwright.config.js": "export default {};"}
    locked("vite8").changed(tree_of(files | {".gitignore": ".judgefarm"})).write(cli.folder)
    commit_all(cli.folder)
    return cli.folder


def settings_in(catalog):
    return tomllib.loads((catalog / "apps/shop/app.toml").read_text())


@pytest.mark.thorough
def test_a_fix_with_tests_becomes_a_task_that_passes_its_selftest(cli, shop):
    tree_of({"src/main.js": f'{SHOW}"Live";', "e2e/live.spec.js": SPEC, "NEWS": "Live"}).write(shop)
    fix = commit_all(shop)
    assert "The app opens." in cli.run("init").stdout
    catalog = shop / "judgefarm-catalog"
    assert (
        settings_in(catalog).items()
        >= {"commit": fix, "builder": "vite", "editable": ["index.html", "src"]}.items()
    )

    cli.env["JUDGEFARM_CATALOG"] = str(catalog)
    assert "fails live:is_live" in cli.run("new", "live", "--from-commit", "HEAD").stderr
    assert "2 as expected" in cli.run("selftest", "live").stdout
    assert not {"NEWS", "e2e/live.spec.js"} & Catalog([catalog]).task("live").base.files.keys()

    later = commit_all(shop)
    (toml := catalog / "apps/shop/app.toml").write_text(toml.read_text().replace(fix, later))
    assert not [path for path in Catalog([catalog]).task("live").base.files if "catalog" in path]
    assert "changes no file" in cli.run("new", "none", "--from-commit", later, status=2).stderr
    assert "no commit 'nope'" in cli.run("new", "none", "--from-commit", "nope", status=2).stderr


def test_a_fix_without_tests_gets_a_judge_that_cannot_pass(cli, shop):
    (shop / "src/main.js").write_text("throw new Error('no key');")
    commit_all(shop)
    refused = cli.run("init", "--catalog", "mine", "--block", "https://cdn.example/a.js", status=1)
    assert "no key" in refused.stdout and "set `env` or `mock_api`" in refused.stderr
    assert "https://cdn.example/a.js" in (shop / "mine/apps/shop/cdn.toml").read_text()
    assert "judge.py" in cli.run("new", "fix", "--from-commit", "@", "--catalog", "mine").stderr
    assert "yet to be written" in cli.run("selftest", "fix", "--catalog", "mine", status=1).stdout


def test_an_app_with_its_own_server_becomes_a_command_app(cli, tmp_path):
    server = 'require("http").createServer((_, r) => r.setHeader("content-type", "text/html").end("Hi")).listen(process.env.PORT);'
    package = '{"scripts": {"start": "node server.js"}}'
    tree_of({"package.json": package, "server.js": server}).write(tmp_path / "shop")
    assert "The app opens." in cli.run("init", "shop", "--bare").stdout
    assert settings_in(cli.catalog)["commands"]["serve"] == "npm run start"
    (tmp_path / "empty").mkdir()
    assert "command apps" in cli.run("init", "empty", status=2).stderr


@pytest.fixture
def cdn(tmp_path):
    files = {
        "a.css": '@import "parts/b.css";',
        "parts/b.css": "h1 { font-weight: 900 }",
        "word.js": 'export default "Live";',
    }
    tree_of(files).write(tmp_path / "cdn")
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path / "cdn")
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def test_files_from_a_cdn_are_pinned_and_then_served_without_it(cli, cdn):
    page = f'{PAGE}<link rel="stylesheet" href="{cdn}/a.css"><script src="{cdn}/gone.js"></script>'
    script = f'{SHOW}(await import(/* @vite-ignore */ "https://cdn.example/word.js")).default;'
    judge = 'user.open("/")\nexpect(user.heading("Live").style("font-weight"), "the weight").to_equal("900")'
    app = OwnApp(cli.catalog, {"index.html": page, "src/main.js": script}, judge)
    assert f"{cdn}/a.css" in cli.run("judge", NAME, "-", status=2).stderr
    assert "gone.js: Client error '404" in cli.run("pin", NAME, f"{cdn}/word.js", status=3).stderr
    cli.run("pin", NAME, "--block", f"{cdn}/gone.js")

    cli.edit(f"apps/{NAME}/cdn.toml", f"{cdn}/word.js", "https://cdn.example/word.js")
    (cli.folder / "cdn").rename(cli.folder / "moved")
    assert cli.json("judge", NAME, "-")["status"] == "pass"

    next((app.folder / "cdn").iterdir()).write_text("changed")
    assert "has changed since it was pinned" in cli.run("judge", NAME, "-", status=2).stderr
