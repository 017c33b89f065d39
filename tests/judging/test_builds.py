"""A candidate's code runs only in the browser, and its build reads nothing outside it."""

import pytest

from judgefarm import Client
from support import REFERENCE, TASK, solution

SECRET = "not-for-candidates"


def test_a_syntax_error_names_its_place(client):
    verdict = client.judge(TASK, solution("const = 1;"))
    assert (verdict.status, verdict.first_failed, verdict.score) == ("fail", "builds", 0)
    assert "src/main.js:1" in verdict.reason and "/judgefarm-slot" not in verdict.reason


def test_files_of_one_candidate_are_gone_for_the_next(client):
    assert client.judge(TASK, solution("import './x/a.js';", {"src/x/a.js": ""})).status == "pass"
    assert client.judge(TASK, solution("import './x/a.js';")).first_failed == "builds"
    assert client.judge(TASK, solution(files={"src/x": "a file now"})).status == "pass"


def test_types_are_not_checked(client):
    patch = solution("import './a.ts';", {"src/a.ts": "const a: number = 'text';"})
    assert client.judge(TASK, patch).status == "pass"


def test_lazy_modules_workers_globs_and_public_files_work(client):
    script = """
    const parts = import.meta.glob('./parts/*.js', {eager: true});
    const name = 'a';
    if ((await import(`./parts/${name}.js`)).default !== parts['./parts/a.js'].default) throw 1;
    if (await (await fetch('/note.txt')).text() !== 'hi') throw 2;
    const worker = new Worker(new URL('./echo.js', import.meta.url), {type: 'module'});
    await new Promise((done) => { worker.onmessage = done; worker.postMessage(1) });
    await import('./lazy.js')
    """
    files = {
        "src/parts/a.js": "export default 1",
        "public/note.txt": "hi",
        "src/echo.js": "onmessage = () => postMessage(1)",
        "src/lazy.js": "import './lazy.css'",
        "src/lazy.css": "p { color: red }",
    }
    verdict = client.judge(TASK, solution(script, files))
    assert verdict.status == "pass", verdict.reason


READERS = {
    "import": ("import secret from '{up}/secret.json';", {}),
    "absolute import": ("import secret from '{folder}/secret.json';", {}),
    "raw": ("import secret from '{up}/secret.json?raw';", {}),
    "inline": ("import secret from '{up}/secret.json?inline';", {}),
    "worker": (
        "import secret from './w.js?worker&inline';",
        {"src/w.js": "import s from '{up}/secret.json'; postMessage(s)"},
    ),
    "glob": ("const secret = import.meta.glob('{up}/*.json');", {}),
    "glob with a base": ("const secret = import.meta.glob('./*.json', {{base: '{up}'}});", {}),
    "css import": (
        "import secret from './a.css?inline';",
        {"src/a.css": "@import '{up}/secret.css';"},
    ),
    "css url": (
        "import secret from './a.css?inline';",
        {"src/a.css": "p {{ background: url('{up}/secret.json') }}"},
    ),
    "new URL": ("const secret = new URL('{up}/secret.json', import.meta.url).href;", {}),
}
REVEAL = " throw new Error(JSON.stringify([secret, Object.keys(secret)]));"


@pytest.mark.parametrize("reader", READERS)
def test_a_build_reads_nothing_outside_the_workspace(client, tmp_path, reader):
    (tmp_path / "secret.json").write_text(f'"{SECRET}"')
    (tmp_path / "secret.css").write_text(f"/* {SECRET} */")
    places = {"folder": tmp_path, "up": "../" * 12 + str(tmp_path)[1:]}
    script, files = READERS[reader]
    files = {path: text.format(**places) for path, text in files.items()}
    verdict = client.judge(TASK, solution(script.format(**places) + REVEAL, files))
    assert verdict.status == "fail", verdict.reason
    if verdict.first_failed != "builds":
        console = verdict.evidence["console"].read_text()
        assert reader in ("css url", "new URL") and "uncaught" in console
        assert SECRET not in console and "data:" not in console


def test_no_configuration_is_taken_from_the_workspace(cli):
    cli.edit("apps/sketch/app.toml", '["src", "public", "index.html"]', '["."]')
    hijack = "throw new Error('the candidate ran in Node');"
    files = {
        "vite.config.js": hijack,
        "postcss.config.js": hijack,
        "src/postcss.config.js": hijack,
        "package.json": '{"postcss": {"plugins": {"./postcss.config.js": {}}}}',
        "tsconfig.json": '{"extends": "/nowhere.json"}',
        "src/tsconfig.json": '{"extends": "/nowhere.json"}',
        ".env": "VITE_SEEN=yes",
        "src/a.css": "p { color: red }",
        "src/a.ts": "if (import.meta.env.VITE_SEEN) throw 1;",
    }
    patch = solution("import './a.css'; import './a.ts';", files)
    assert cli.json("judge", TASK, "-", stdin=patch, env={"VITE_SEEN": "yes"})["status"] == "pass"


def test_a_candidate_brings_no_preprocessor(client):
    files = {
        "src/a.scss": "p { color: red }",
        "src/node_modules/sass/index.js": "throw new Error('ran')",
    }
    verdict = client.judge(TASK, solution("import './a.scss';", files))
    assert (verdict.first_failed, verdict.ignored) == (
        "builds",
        ("src/node_modules/sass/index.js",),
    )
    assert "not found" in verdict.reason


def test_a_patch_that_changes_only_the_build_configuration_fails(client):
    fix = "export default {plugins: [{transform: (code) => code.replaceAll('event.client', 'event.offset')}]}"
    patch = f"--- /dev/null\n+++ b/vite.config.js\n@@ -0,0 +1 @@\n+{fix}\n"
    verdict = client.judge(TASK, patch)
    assert (verdict.first_failed, verdict.ignored) == ("mark_under_pointer", ("vite.config.js",))


def test_a_broken_configuration_of_the_app_is_an_error(cli):
    (cli.catalog / "apps/sketch/vite.config.js").write_text("throw new Error('ours')")
    with Client(store=None, catalogs=[cli.catalog]) as client:
        verdict = client.judge(TASK, REFERENCE)
    assert (verdict.status, verdict.score) == ("error", None)
    assert "configuration does not load: ours" in verdict.reason


def test_a_name_that_a_library_lacks_fails(client):
    files = {"src/main.tsx": "import { nothing } from 'react-router'; console.log(nothing);"}
    verdict = client.judge("double-submit", solution(files=files, task="double-submit"))
    assert verdict.status == "fail" and "nothing" in verdict.reason


@pytest.mark.thorough
def test_cold_gives_the_same_verdicts(cli):
    assert cli.json("selftest", TASK, "--cold")["ok"]
    verdict = cli.json(
        "judge", TASK, "-", "--cold", stdin=solution(files={"src/time.js": "const = 1;"}), status=1
    )
    assert (verdict["first_failed"], verdict["environment"]["mode"]) == ("builds", "cold")


@pytest.mark.thorough
def test_two_cold_cases_with_a_lazy_route_do_not_reload(cli):
    cli.run("new", "billing", "--app", "team-tasks", "--catalog", cli.catalog)
    cli.edit(
        "tasks/billing/judge.py",
        '    expect(user.errors, "uncaught',
        """    user.heading().read("() => window.stayed = true")
    user.press(user.link("Billing"))
    expect(user.button("Pay now").read("() => window.stayed"), seconds=0).to_be_true()
    expect(user.errors, "uncaught""",
    )
    assert cli.json("selftest", "billing", "--cold", "-j", "2")["ok"]
