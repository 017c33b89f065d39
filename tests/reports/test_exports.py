import csv
import io
import json
import subprocess
import sys

import pytest

import judgefarm
from judgefarm.reports.exports.formats import to_csv
from judgefarm.reports.privacy import without_paths
from support import TASK, pairs, prediction, read_rows, solution, write_rows

ROWS = pairs(
    (1.5, 2),
    (3, 4),
    started_at="2026-11-06T10:26:27.460Z",
    turns=None,
    of_my_own={"n": [1, 2.5]},
    note="é\u2028",
)
ROWS[3] |= {"turns": [{"duration_s": 4}], "seen_once": True}
LOAD = """import datasets, json, sys
print(json.dumps({name: datasets.load_dataset(sys.argv[1], name, split="train", chunksize=200).to_list() for name in sys.argv[2:]}))"""


def load(folder, *names):
    env = {"HOME": str(folder.parent), "HF_HUB_OFFLINE": "1", "HF_HUB_DISABLE_TELEMETRY": "1"}
    return json.loads(
        subprocess.check_output([sys.executable, "-c", LOAD, folder, *names], env=env)
    )


@pytest.mark.parametrize("published", [True, False])
def test_import_then_export_gives_the_same_rows(cli, request, published):
    file = (
        request.getfixturevalue("devbrowse")
        if published
        else write_rows(cli.folder / "mine.jsonl", ROWS)
    )
    (added,) = cli.json("import", file, "--source", "A study, CC BY 4.0")
    assert cli.json("import", file) == [added | {"runs": 0}]
    assert cli.run("export", "runs").stdout == file.read_text()
    stored = judgefarm.report(added["experiment"], store=cli.folder / ".judgefarm")
    assert stored == judgefarm.report(file) | {"source": "A study, CC BY 4.0"}


def test_half_an_emoji_spoils_nothing(cli):
    file = write_rows(cli.folder / "runs.jsonl", pairs((1, 2), verdict="cut \ud83d", note="\ud83d"))
    cli.run("import", file)
    assert cli.json("report")["rows"][0]["verdict"] == "cut ?"
    assert cli.run("export", "runs").stdout == file.read_text()


def test_runs_travel_with_their_store_and_a_bad_file_adds_none(cli):
    cli.run("import", write_rows(cli.folder / "a.jsonl", ROWS), "--store", "theirs")
    assert (
        "line 3: half a pair"
        in cli.run("import", write_rows(cli.folder / "b.jsonl", ROWS[:3]), status=2).stderr
    )
    assert cli.json("import", "theirs")[0]["runs"] == 4
    assert [each["source"] for each in cli.json("status")["experiments"]] == ["a.jsonl"]
    assert cli.json("report")["pairs"] == 2


def test_imported_runs_are_not_joined_to_our_tasks(cli):
    rows = [row | {"task": "double-submit"} for row in ROWS[:2]]
    cli.run("import", write_rows(cli.folder / "theirs.jsonl", rows))
    assert cli.json("report", "latest")["by"]["part"] == {}
    assert cli.json("rejudge", "--all")["cases"] == []


def test_latest_is_the_newest_of_the_kind_that_is_exported(cli):
    cli.run("import", write_rows(cli.folder / "a.jsonl", ROWS))
    assert "has no batch." in cli.run("export", "verdicts", "latest", status=2).stderr
    cli.run("judge", TASK, "-", status=1)
    assert len(read_rows(cli.run("export", "runs", "latest").stdout)) == 4
    cli.run("import", write_rows(cli.folder / "b.jsonl", ROWS[:2]))
    assert len(read_rows(cli.run("export", "runs", "latest").stdout)) == 2
    assert len(read_rows(cli.run("export", "verdicts", "latest").stdout)) == 1


def test_datasets_loads_the_folder(cli):
    folder = cli.folder / "set"
    cli.run("import", write_rows(cli.folder / "mine.jsonl", ROWS))
    cli.run("export", "runs", "--out", folder, "--csv")
    with (folder / "README.md").open("a") as card:
        card.write("\nMy own words.\n")
    cli.run("export", "tasks", "double-submit", "assignee", "--out", folder)
    cli.run("export", "runs", "--out", folder)
    loaded = load(folder, "runs", "tasks")
    assert loaded["runs"] == [{"seen_once": None} | row for row in ROWS]
    assert loaded["tasks"] == read_rows((folder / "tasks.jsonl").read_text())
    names = "id title part group kind actions runs_per_side project rounds seed seed_edits agent_scenario judge_scenario judge_viewport judge reference audit_variants license pr base_commit merge_commit fix_paths app_dir"
    assert set(loaded["tasks"][0]) == set(names.split())
    card = (folder / "README.md").read_text()
    assert (card.count("My own words."), card.count("imported from mine.jsonl")) == (1, 1)
    assert cli.json("report", folder)["pairs"] == 2


@pytest.mark.parametrize("name", ["README.md", "tasks.jsonl"])
def test_other_peoples_files_are_not_overwritten(cli, name):
    (cli.folder / name).write_text("mine")
    assert (
        "Choose another folder" in cli.run("export", "tasks", TASK, "--out", ".", status=2).stderr
    )
    assert (cli.folder / name).read_text() == "mine"


def test_conversations_code_and_paths_are_exported_only_when_asked(cli):
    private = {
        "messages": [{"content": "secret"}],
        "extra": "secret\ncode",
        "workspace": "secret",
        "where": "/home/secret/run-1",
        "verdict": r"see C:\Users\secret name\a.log",
    }
    rows = pairs((1, 2), exit_code=0, **private)
    cli.run("import", write_rows(cli.folder / "runs.jsonl", rows))
    done = cli.run("export", "runs")
    assert "extra, messages, workspace" in done.stderr
    assert "secret" not in done.stdout + cli.run("report", "--json").stdout
    assert read_rows(done.stdout)[0]["exit_code"] == 0
    assert read_rows(cli.run("export", "runs", "--full").stdout) == rows

    assert "@checkpoint" not in cli.run("export", "tasks", TASK).stdout
    assert "@checkpoint" in cli.run("export", "tasks", TASK, "--full").stdout

    cli.run(
        *cli.predictions([prediction(solution("secret code ("), "/mnt/secret/model")]), status=1
    )
    text = cli.run("export", "verdicts").stdout
    assert "secret" not in text
    assert [(row["first_failed"], row["model"][-6:]) for row in read_rows(text)] == [
        ("builds", "/model")
    ]
    assert "+secret code (" in read_rows(cli.run("export", "verdicts", "--full").stdout)[0]["patch"]


@pytest.mark.parametrize(
    "text",
    [
        "POST /api/tasks failed",
        "the row / filters / sort",
        "http://app.localhost/home/x",
        "src/data/a.ts",
        "org/model",
        "ratio a:/b",
    ],
)
def test_what_is_no_local_path_stays(text):
    assert without_paths(text) == text


def test_two_paths_stay_apart():
    assert without_paths("/home/a/model") != without_paths("/home/b/model")


@pytest.mark.parametrize("text", ["=1+1", "+1", "-1+1", "@SUM(A1)", " =1", "\t1", "\n=1", "＝1"])
def test_a_formula_stays_text_in_csv(text):
    rows = [{"a": text, text: -1.5, "b": {"c": text}, "d": 'x;"=1",\ny'}, {"b": None}]
    assert list(csv.reader(io.StringIO(to_csv(rows), newline=""))) == [
        ["a", f"'{text}", "b.c", "d"],
        [f"'{text}", "-1.5", f"'{text}", 'x;"=1",\ny'],
        ["", "", "", ""],
    ]


def test_the_command_guards_its_cells(cli):
    cli.run("import", write_rows(cli.folder / "runs.jsonl", pairs((1, 2), verdict="=cmd()")))
    assert [
        row["verdict"]
        for row in csv.DictReader(io.StringIO(cli.run("export", "runs", "--csv").stdout))
    ] == ["'=cmd()"] * 2
