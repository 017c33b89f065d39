"""`generate` on a small app, and what the other commands make of its catalog."""

import json
import re
import shutil
import subprocess
from contextlib import closing

import pytest

from judgefarm.catalog.catalog import Catalog
from judgefarm.model.errors import InputError
from support import ROOT, TASK, Cli, read_rows, write_rows

FILES = {
    "step.js": "export function next(count) {\n  return count + 1;\n}\n",
    "count.js": """import { next } from "./step.js";

export function showCount(main) {
  main.innerHTML = "<h1>Count</h1><p>None</p><button>One</button><button>Two</button>";
  const [one, two] = main.querySelectorAll("button");
  const show = (count) => (main.querySelector("p").textContent = `Now ${count} in all`);
  one.onclick = () => show(next(0));
  two.onclick = () => show(next(next(0)));
}
""",
    "help.js": """export function showHelp(main) {
  main.innerHTML = "<h1>Help</h1><button>When does it come?</button><p hidden>Within a day</p>";
  main.querySelector("button").onclick = () => (main.querySelector("p").hidden = false);
}
""",
    "main.js": """import { showBasket } from "./basket.js";
import { showCount } from "./count.js";
import { showHelp } from "./help.js";

const pages = { "/": showBasket, "/about": showCount, "/help": showHelp };
document.querySelector("main").append(pages[location.pathname](document.querySelector("main")) ?? "");
""",
}
CHECK = """

@checkpoint
def add_{name}(user: User) -> None:
    \"\"\"{name} adds {count}.\"\"\"
    user.open("/about")
    user.press(user.button("{name}".title()))
    expect(user.text("Now {count} in all")).to_be_shown()
"""
ROWS = "generated/tasks.jsonl"
GENERATE = ("generate", "--count", 5, "--seed", 1)


@pytest.fixture(scope="module")
def made(tmp_path_factory):
    """A command line whose only catalog is a generated one, and the catalog that it came from."""
    folder = tmp_path_factory.mktemp("generate")
    shop = shutil.copytree(ROOT / "tests/shop-catalog", folder / "shop")
    for name, text in FILES.items():
        (shop / "apps/shop/src" / name).write_text(text)
    with (shop / "apps/shop/regressions.py").open("a") as file:
        file.writelines(CHECK.format(name=n, count=c) for n, c in (("one", 1), ("two", 2)))
    with closing(Cli(folder, shop)) as cli:
        cli.result = cli.json(*GENERATE, "--out", "new")
        cli.shop, cli.catalog = shop, folder / "new"
        cli.env["JUDGEFARM_CATALOG"] = str(cli.catalog)
        cli.rows = read_rows((cli.catalog / ROWS).read_text())
        yield cli


def test_every_task_passes_its_selftest_from_that_catalog_alone(made):
    assert sorted(len(row["faults"]) for row in made.rows) == [1, 1, 1, 1, 2]
    assert [task["id"] for task in made.result["tasks"]] == [row["id"] for row in made.rows]
    result = made.json("selftest", "--suite", "generated")
    assert [case["verdict"]["status"] for case in result["cases"]] == ["fail", "pass"] * 5


@pytest.mark.thorough
def test_the_same_seed_gives_the_same_catalog_on_any_store_and_number_of_slots(made):
    own = {"JUDGEFARM_CATALOG": str(made.shop)}
    made.run(*GENERATE, "--out", "again", "--store", "other", "-j", 1, env=own)
    assert not subprocess.run(["diff", "-r", "new", "again"], cwd=made.folder).returncode


def test_neither_the_prompt_nor_the_workspace_gives_the_fault_away(made):
    for task in made.json("tasks", "--suite", "generated"):
        assert "**What happened:**" in task["rounds"][0]
        assert not re.search(r"\.js|src/", f"{task['id']} {task['title']} {task['rounds']}")
    row = made.rows[0]
    made.run("checkout", row["id"], "work")
    history = subprocess.check_output(["git", "log", "-p", "--all"], cwd=made.folder / "work")
    assert history.count(b"\ncommit ") == 0 and b"regressions" not in history
    original = next(line[1:] for line in row["seed"].splitlines()[4:] if line.startswith("-"))
    assert original.encode() not in history


def test_a_fix_of_the_symptom_alone_fails_where_else_the_fault_shows(made):
    row = next(r for r in made.rows if "a/src/step.js" in r["seed"] and len(r["faults"]) == 1)
    assert row["fails_at"] == ["add_one"]
    patched = {"src/count.js": FILES["count.js"].replace("show(next(0))", "show(1)")}
    verdict = made.json("judge", row["id"], "-", stdin=json.dumps(patched).encode(), status=1)
    assert (verdict["first_failed"], verdict["broke"]) == ("regression.add_two", None)


@pytest.mark.thorough
def test_a_fix_of_one_fault_in_two_scores_a_half(made):
    task = Catalog([made.catalog]).task(made.rows[-1]["id"])
    scores = []
    for path, content in task.solution().written.files.items():
        fix = json.dumps({path: content.decode()}).encode()
        scores.append(made.json("judge", task.id, "-", stdin=fix, status=1)["score"])
    assert sorted(scores) == [0, 0.5]


def test_the_exports_and_the_other_commands_take_it(made):
    id = made.rows[0]["id"]
    made.run("export", "harbor", id, "--out", "harbor")
    assert (made.folder / "harbor" / id / "solution/reference.patch").read_text().startswith("diff")
    rows = read_rows(made.run("export", "tasks", "--full").stdout)
    row = next(each for each in rows if each["id"] == id)
    assert row["seed_text"] == made.rows[0]["seed"] and "@checkpoint" in row["judge_text"]
    assert "is a generated task" in made.run("new", id, "--seed", ".", status=2).stderr
    assert "no new or empty folder" in made.run("generate", "--out", "new", status=2).stderr


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"fails_at": ["add_on"]}, "has no check 'add_on'. Did you mean"),
        ({"fails_at": []}, "names no check"),
        ({"app": "../shop"}, "`app`"),
        ({"format": 2}, "`format`"),
        ({"id": None}, "`id` is missing"),
    ],
)
def test_a_damaged_row_is_named_by_its_line(made, tmp_path, change, words):
    catalog = shutil.copytree(made.catalog, tmp_path / "copy")
    write_rows(catalog / ROWS, [made.rows[0], made.rows[1] | change])
    with pytest.raises(InputError, match=f"line 2: .*{re.escape(words)}"):
        Catalog([catalog]).task(made.rows[1]["id"])


@pytest.mark.thorough
def test_a_task_s_reference_is_broken_under_its_own_judge_until_the_faults_run_out(cli):
    result = cli.json("generate", TASK, "--out", "new", "--count", 50, status=1)
    assert 0 < len(result["tasks"]) < 50
    env = {"JUDGEFARM_CATALOG": str(cli.folder / "new")}
    assert cli.json("selftest", "--suite", "generated", env=env)["ok"]
