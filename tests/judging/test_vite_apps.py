"""Other people's Vite apps are built as their own configuration says, and only by that."""

import json

import httpx
import pytest

from apps import NAME, PAGE, SHOW, VITE, OwnApp, locked, outcomes_of, tree_of
from judgefarm import InputError
from judgefarm.authoring.own_build import build_differences

TAILWIND_4 = {
    "vite.config.js": 'import tailwind from "@tailwindcss/vite"; export default { plugins: [tailwind()] };',
    "src/a.css": '@import "tailwindcss";',
}
TAILWIND_3 = {
    "postcss.config.cjs": "module.exports = { plugins: { tailwindcss: {} } };",
    "tailwind.config.ts": 'import content from "./tools/content"; export default { content };',
    "tools/content.ts": 'export default ["./index.html", "./src/**/*.js"] as string[];',
    "src/a.css": "@tailwind utilities;",
}
IS_BLACK = (
    'user.open("/")\nexpect(user.heading().style("font-weight"), "the weight").to_equal("900")'
)
LAZY = {
    "src/main.js": f'import "./a.less"; {SHOW}(await import("./word.ts")).default + import.meta.env.VITE_END;',
    "src/word.ts": "export default WORD as string;",
    "src/a.less": "@gap: 2px; h1 { margin: (@gap * 2) }",
    ".env": "VITE_END=no",
    ".env.production": "VITE_END=ve",
    "tools/define.js": "export default { WORD: '\"Li\"' };",
    "vite.config.mts": 'import define from "./tools/define.js"; export default async () => ({ define, build: { target: "es2022" } });',
}


def with_class(expression):
    return {
        "src/main.js": f'import "./a.css"; document.querySelector("h1").className = {expression};'
    }


def with_package(**fields):
    package = json.loads(locked("vite8").files["package.json"])
    return {"package.json": json.dumps(package | fields)}


@pytest.mark.parametrize(
    "lock",
    ["vite5", *(pytest.param(v, marks=pytest.mark.thorough) for v in ("vite6", "vite7")), "vite8"],
)
def test_each_version_and_manager_builds_as_the_apps_own_command_does(tmp_path, lock):
    app = OwnApp(tmp_path, LAZY, lock=lock)
    verdicts = app.judge(
        {}, {"src/word.ts": "export default = ;"}, {"src/word.ts": "export default 1"}
    )
    assert outcomes_of(verdicts) == ["pass", "builds", "works"]
    assert "word.ts" in verdicts[1].reason
    assert build_differences(app.task) == []


@pytest.mark.parametrize(("lock", "files"), [("vite5", TAILWIND_3), ("vite8", TAILWIND_4)])
def test_tailwind_knows_only_the_classes_of_the_candidate_at_hand(tmp_path, lock, files):
    app = OwnApp(tmp_path, files | with_class('""'), IS_BLACK, lock=lock)
    right, computed = with_class('"font-black"'), with_class('["font", "black"].join("-")')
    assert outcomes_of(app.judge(computed, right, computed)) == ["works", "pass", "works"]


def test_neither_a_plugins_memory_nor_its_files_reach_the_next_build(tmp_path):
    config = """import fs from "node:fs"; let builds = 0;
    export default { plugins: [{ name: "counts", buildStart() {
      if (builds++ || fs.existsSync("src/left") || fs.existsSync("node_modules/.left")) throw new Error("again");
      for (const file of ["src/left", "node_modules/.left"]) fs.writeFileSync(file, "");
    } }] };"""
    app = OwnApp(tmp_path, {"vite.config.js": config, "src/main.js": f'{SHOW}"Live"'})
    assert outcomes_of(app.judge({}, {"src/b.js": ""})) == ["pass", "pass"]


def test_root_base_and_the_scripts_own_options_count(tmp_path):
    script = "tsc -b && cross-env VITE_A=Li vite build client -c tools/site.cjs --mode staging"
    files = with_package(scripts={"build": "npm run site", "site": script}) | {
        "tools/site.cjs": 'module.exports = { base: "/shop/" };',
        "client/index.html": PAGE,
        "client/.env.staging": "VITE_B=v",
        "client/src/main.js": f"const env = import.meta.env; {SHOW}env.VITE_A + env.VITE_B + env.VITE_C",
    }
    judge = 'user.open("/")\nexpect(user.path, "the path").to_equal("/shop/")\n'
    judge += 'user.open("/shop/deep/link")\nuser.see(user.heading("Live"))'
    app = OwnApp(tmp_path, files, judge, settings=f'{VITE}env.VITE_C = "e"')
    assert outcomes_of(app.judge()) == ["pass"]
    assert build_differences(app.task) == []


def test_a_configuration_may_list_the_candidates_files(tmp_path):
    config = 'import fs from "node:fs"; export default { define: { FILES: fs.readdirSync("src").length } };'
    app = OwnApp(
        tmp_path, {"vite.config.js": config, "src/main.js": f'{SHOW}FILES > 1 ? "Live" : ""'}
    )
    assert outcomes_of(app.judge({}, {"src/b.js": ""})) == ["works", "pass"]


RAN = 'process.getBuiltinModule("fs").writeFileSync("../bundle-ran", ""); throw new Error(["r", "an"].join("") + "!");'
WAYS_TO_RUN = {
    "@plugin": {"src/a.css": '@import "tailwindcss"; @plugin "./p.js";', "src/p.js": RAN},
    "@plugin in TypeScript": {
        "src/a.css": '@import "./b.css";',
        "src/b.css": '@import "tailwindcss"; @plugin "./p";',
        "src/p.ts": f"enum A {{ a }}; {RAN}",
    },
    "@config": {"src/a.css": '@import "tailwindcss"; @config "./c.cjs";', "src/c.cjs": RAN},
    "@plugin without a script's suffix": {
        "src/a.css": '@import "tailwindcss"; @plugin "./p.txt";',
        "src/p.txt": RAN,
    },
    "Less": {
        "src/main.js": 'import "./b.less";',
        "src/b.less": '@plugin "./p.js";',
        "src/p.js": RAN,
    },
    "a worker's options": {
        "src/main.js": f'new Worker(new URL("./w.js", import.meta.url), (() => {{ (() => {{}}).constructor(`{RAN}`)() }})());',
        "src/w.js": "",
    },
    "a glob's options": {
        "src/main.js": f'import.meta.glob("./*.css", {{ eager: (() => {{}}).constructor(`{RAN}`)() }});'
    },
}


@pytest.mark.parametrize(
    ("lock", "files"),
    [pytest.param("vite5", TAILWIND_3, marks=pytest.mark.thorough), ("vite8", TAILWIND_4)],
)
def test_a_candidate_cannot_make_the_build_run_its_code(tmp_path, lock, files):
    app = OwnApp(tmp_path, files | with_class('""'), IS_BLACK, lock=lock)
    for way, verdict in zip(WAYS_TO_RUN, app.judge(*WAYS_TO_RUN.values()), strict=True):
        assert verdict.status == "fail" and "ran!" not in verdict.reason, (way, verdict.reason)


def test_the_apps_own_tailwind_plugin_runs_and_a_change_to_it_is_ignored(tmp_path):
    plugin = (
        'export default ({ addUtilities }) => addUtilities({ ".heavy": { fontWeight: "900" } });'
    )
    files = {"src/a.css": '@import "tailwindcss"; @plugin "./p.js";', "src/p.js": plugin}
    app = OwnApp(tmp_path, TAILWIND_4 | files | with_class('"heavy"'), IS_BLACK)
    [verdict] = app.judge({"src/p.js": RAN})
    assert (verdict.status, verdict.ignored) == ("pass", ("src/p.js",))
    assert "`src/p.js`" in app.task.summary.prompts[0]


def test_a_script_that_shadows_a_part_of_the_configuration_does_not_run(tmp_path):
    files = {
        "vite.config.js": 'import * as part from "./src/part"; export default { define: part.define };'
    }
    files |= {
        "src/part.js": "export const define = { WORD: '\"Live\"' };",
        "src/main.js": f"{SHOW}WORD",
    }
    [verdict] = OwnApp(tmp_path, files).judge({"src/part.ts": RAN})
    assert (verdict.status, verdict.ignored) == ("pass", ("src/part.ts",))


def test_tailwind_scans_nothing_outside_the_workspace(tmp_path):
    app = OwnApp(tmp_path, TAILWIND_4 | with_class('""'), IS_BLACK)
    [verdict] = app.judge({"src/a.css": '@import "tailwindcss"; @source "../../..";'})
    assert verdict.first_failed == "builds" and "outside the workspace" in verdict.reason


@pytest.mark.parametrize(
    ("fields", "named"),
    [
        ({"scripts": {"build": "node generate.js && vite build"}}, "node generate.js"),
        ({"scripts": {"build": "vite build --ssr"}}, "--ssr"),
        ({"dependencies": {"@sveltejs/kit": "2"}}, "@sveltejs/kit"),
        ({"dependencies": {"shared": "workspace:*"}}, "shared"),
        ({"workspaces": ["packages/*"]}, "several packages"),
        ({"scripts": {"postinstall": "patch-package"}}, "patch-package"),
        ({"devDependencies": {}}, "does not depend on `vite`"),
        ({"scripts": []}, "`scripts`"),
    ],
)
def test_what_a_slot_cannot_reproduce_is_refused_by_name(tmp_path, fields, named):
    with pytest.raises(InputError, match=named.replace(".", r"\.")):
        OwnApp(tmp_path, with_package(**fields)).judge()


@pytest.mark.parametrize("lock", ["vite5", "vite6", "vite8"])
def test_a_lock_file_that_lacks_a_dependency_is_never_filled_in(tmp_path, lock):
    package = json.loads(locked(lock).files["package.json"])
    package["dependencies"] = {"is-number": "7.0.0"}
    files = {"package.json": json.dumps(package), "src/main.js": f'{SHOW}"Live";'}
    [verdict] = OwnApp(tmp_path, files, lock=lock).judge()
    assert verdict.status == "error" and "lock" in verdict.reason.lower(), verdict.reason


def test_a_configuration_that_makes_no_pages_is_an_error(tmp_path):
    files = {
        "vite.config.js": 'export default { base: "https://cdn.example/" };',
        "src/main.js": "",
    }
    [verdict] = OwnApp(tmp_path, files).judge()
    assert verdict.status == "error" and "`base`" in verdict.reason


def test_selftest_finds_a_build_that_is_not_the_apps_own(cli):
    config = 'export default { define: { WORD: JSON.stringify(process.permission ? "Live" : "Other") } };'
    app = OwnApp(cli.catalog, {"vite.config.js": config, "src/main.js": ""})
    app.set_reference({"src/main.js": f"{SHOW}WORD"})
    result = cli.json("selftest", NAME, status=3)
    assert [case["as_expected"] for case in result["cases"]] == [True, True]
    assert (result["ok"], result["builds"]) == (False, {NAME: ["assets/index.js differs"]})


def test_private_settings_stay_out_of_the_base(tmp_path):
    app = OwnApp(tmp_path, {".env": "A=1", ".env.local": "KEY=2", "src/.env.test.local": "KEY=3"})
    assert [path for path in app.task.base.files if ".env" in path] == [".env"]


@pytest.mark.parametrize(("lock", "files"), [("vite5", TAILWIND_3), ("vite8", TAILWIND_4)])
def test_serve_runs_the_configuration_and_nothing_of_the_workspace(cli, lock, files):
    OwnApp(cli.catalog, files | with_class('"font-black"'), lock=lock)
    cli.run("checkout", NAME, "work")
    script = f'process.getBuiltinModule("fs").writeFileSync({str(cli.folder / "ran")!r}, "");'
    sheets = {
        "b.css": '@config "./p.js"; @plugin "./p.js"; @tailwind utilities;',
        "c.less": '@plugin "./p.js";',
    }
    tree_of(sheets | {"p.js": script}).write(cli.folder / "work/src")
    url = cli.start("serve", NAME, "work", "--port", 0).stdout.readline().decode().strip()
    with httpx.Client(base_url=f"{url}src/", trust_env=False, timeout=60) as client:
        assert "font-weight" in client.get("a.css").text
        assert [client.get(name).status_code for name in sheets] == [500, 500]
    assert not (cli.folder / "ran").exists()
