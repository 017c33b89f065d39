"""An app's own Playwright tests as checkpoints and regression checks."""

import shutil
import zipfile

import pytest

from apps import NAME, SHOW, VITE, OwnApp, locked, outcomes_of, tree_of
from judgefarm import InputError
from support import ROOT

CONFIG = """import { defineConfig, devices } from "@playwright/test";
export default defineConfig({
  testDir: "e2e",
  use: { baseURL: "http://localhost:4173" },
  webServer: { command: "exit 1", port: 4173 },
  expect: { timeout: 1 },
  projects: [{ name: "chromium", use: devices["Desktop Chrome"] }, { name: "webkit", use: devices["Desktop Safari"] }],
});"""
HEAD = 'import { test, expect } from "@playwright/test"; test.beforeEach(({ page }) => page.goto("/"));'
FILES = {
    "playwright.config.ts": CONFIG,
    "src/main.js": 'document.title = "Shop";',
    "e2e/heading.spec.ts": f"""{HEAD} import {{ WORD }} from "../src/word";
    test.describe("The heading", () => {{
      for (const n of [1, 2]) test(`is live (${{n}})`, async ({{ page }}) => expect(await page.textContent("h1")).toBe(WORD));
      test.skip("is red", () => {{}});
    }});""",
    "src/word.js": 'export const WORD = "Live";',
    "e2e/rest.spec.js": f"""{HEAD}
    test("never worked", () => expect(1).toBe(2));
    test("has a title", async ({{ page }}) => expect(await page.title()).toBe("Shop"));""",
}
FIRST = "heading:the_heading_is_live_1"
TASK = f'specs = ["e2e/heading.spec.ts"]\nseed_fails_at = "{FIRST}"'
FIXED = {"src/main.js": f'document.title = "Shop"; {SHOW}"Live";'}


@pytest.fixture
def app(tmp_path):
    app = OwnApp(
        tmp_path / "catalog", FILES, None, task=TASK, settings=VITE.replace('"client"', '"e2e"')
    )
    app.set_reference(FIXED)
    return app


def test_each_test_is_a_checkpoint_or_a_regression_check(app, tmp_path):
    cheat = {"e2e/heading.spec.ts": "", "src/word.js": 'export const WORD = "Wait";'}
    fixed, cheats, breaks = app.judge(
        FIXED, cheat, {"src/main.js": f'{SHOW}"Live";'}, store=tmp_path / "store"
    )
    assert outcomes_of([fixed, cheats, breaks]) == ["pass", FIRST, "regression.rest:has_a_title"]
    assert {each.name: each.status for each in fixed.checkpoints if ":" in each.name} == {
        FIRST: "pass",
        "heading:the_heading_is_live_2": "pass",
        "regression.rest:never_worked": "skipped",
        "regression.rest:has_a_title": "pass",
    }
    assert (fixed.evidence, breaks.score) == ({}, 0)
    assert "The heading › is live (1)" in cheats.reason and 'Received: "Wait"' in cheats.reason
    for verdict in (cheats, breaks):
        assert (
            zipfile.is_zipfile(verdict.evidence["trace"])
            and verdict.evidence["screenshot"].exists()
        )


def test_a_file_without_tests_and_a_suite_that_does_not_load_are_named(app):
    toml = app.catalog / "tasks" / NAME / "task.toml"
    toml.write_text(toml.read_text().replace("e2e/heading", "e2e/headings"))
    with pytest.raises(InputError, match=r"no test in 'e2e/headings.spec.ts'.*e2e/heading.spec.ts"):
        app.judge()
    (app.folder / "source/e2e/rest.spec.js").write_text('import "nowhere";')
    with pytest.raises(InputError, match=r"does not load.*nowhere"):
        app.judge()


@pytest.mark.parametrize("name", ["chat", "chat-server"])
@pytest.mark.thorough
def test_specs_get_the_apps_sockets_and_streams_and_no_other_host(cli, name):
    spec = f"""{HEAD} test("talks", async ({{ page, request }}) => {{
      await Promise.all([page.waitForResponse("**/events"), page.reload()]);
      await expect(page.getByRole("status")).toHaveText("Online by chat");
      await page.getByLabel("Message").fill("Hi");
      await page.getByText("Send").click();
      await expect(page.getByLabel("socket")).toHaveText("Hi");
      await expect(page.getByLabel("events")).toHaveText("Hi");
      await expect(await request.get("/")).toBeOK();
      await expect(page.goto("https://elsewhere.example/")).rejects.toThrow("ERR_RESPONSE_HEADERS");
    }});"""
    shutil.copytree(ROOT / "tests/live-catalog", cli.catalog, dirs_exist_ok=True)
    suite = tree_of({"playwright.config.ts": CONFIG, "e2e/chat.spec.js": spec})
    locked("vite8").changed(suite).write(cli.catalog / "apps" / name / "source")
    (cli.catalog / "tasks" / name / "judge.py").unlink()
    cli.edit(f"tasks/{name}/task.toml", '"reaches_everyone"', '"chat:talks"\nspecs = ["e2e"]')
    assert cli.json("selftest", name, "--bare")["ok"]
