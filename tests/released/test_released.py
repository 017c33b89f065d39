"""What users stored with a release opens whole.

`freeze.py` made each archive. The folder of the same name holds the CSV files that the release
itself exported from that archive.
"""

import csv
import io
import re
import shutil
from contextlib import closing
from html import unescape
from pathlib import Path
from urllib.parse import urldefrag, urljoin

import httpx
import pytest

from support import TASK, Cli, outcomes, read_rows
from trialling import ONE_CELL

ARCHIVES = ["format-1"]


@pytest.fixture(params=ARCHIVES)
def cli(request, tmp_path):
    shutil.unpack_archive(Path(__file__).with_name(f"{request.param}.tar.xz"), tmp_path)
    with closing(Cli(tmp_path, tmp_path / "catalog")) as cli:
        yield cli


def without_new_fields(now, then):
    """Returns `now` without the fields that were added since `then`."""
    if isinstance(now, dict) and isinstance(then, dict):
        return {name: without_new_fields(now[name], then[name]) for name in now if name in then}
    if isinstance(now, list) and isinstance(then, list):
        return [without_new_fields(*pair) for pair in zip(now, then, strict=True)]
    return now


def test_the_store_gives_the_rows_that_were_exported(cli):
    for kind, *source in (["verdicts"], ["runs", "latest"]):
        then = read_rows((cli.folder / f"dataset/{kind}.jsonl").read_text())
        assert without_new_fields(read_rows(cli.run("export", kind, *source).stdout), then) == then


@pytest.mark.parametrize("cli", ["format-1"], indirect=True)
@pytest.mark.parametrize(
    ("name", "arguments"),
    [
        ("paired-runs", ["runs", "experiment-20261229-e2ffb869"]),
        ("imported-runs", ["runs", "runs-e6055619cd45"]),
        ("verdicts", ["verdicts"]),
        ("tasks", ["tasks", TASK]),
    ],
)
def test_an_export_has_every_column_and_value_that_the_release_wrote(cli, name, arguments):
    def rows(text):
        return list(csv.DictReader(io.StringIO(text)))

    then = rows((Path(__file__).parent / f"format-1/{name}.csv").read_text("utf-8"))
    assert without_new_fields(rows(cli.run("export", *arguments, "--csv").stdout), then) == then


def test_exports_and_reports_are_read(cli):
    assert cli.json("import", "dataset/runs.jsonl", "--store", "new")[0]["runs"] == 2
    for name in ("audit", "predictions", "imported", "paired", "trial"):
        cli.run("verify", f"reports/{name}.json")


def test_stored_candidates_are_judged_as_before(cli):
    rejudged = cli.json("rejudge", "--all", "--fresh")
    assert {at for _, at in outcomes(rejudged)} == {None, "local_time", "mark_under_pointer"}
    assert (rejudged["changes"], rejudged["left_out"]) == ([], {})


def test_a_stored_pass_is_not_held_to_what_the_app_has_gained_since(cli):
    """The app has since got a note and a check for it, and no stored candidate has that note."""
    app = cli.catalog / "apps/sketch"
    cli.edit("apps/sketch/index.html", "<h1>Sketch</h1>", "<h1>Sketch</h1><h2>New</h2>")
    (app / "regressions.py").write_text(
        "from judgefarm_kit import checkpoint\n\n@checkpoint\ndef has_note(user):\n"
        "    user.open('/')\n    user.see(user.heading('New'))\n"
    )
    rejudged = cli.json("rejudge")
    passes = [case["verdict"] for case in rejudged["cases"] if case["verdict"]["status"] == "pass"]
    assert passes and rejudged["changes"] == []
    assert {each["checkpoints"][-1]["status"] for each in passes} == {"skipped"}


def test_the_catalog_the_experiment_and_the_driver_work(cli):
    assert cli.json("selftest", TASK)["ok"]
    assert cli.json("audit", TASK)["ok"]
    stored = read_rows((cli.folder / "dataset/runs.jsonl").read_text())
    resumed = cli.json("pair", "experiment.toml", status=1)["runs"]
    assert [run["run"] for run in resumed] == [run["run"] for run in stored]
    cli.run("trial", "run", "saver.toml", *ONE_CELL, "--site", "settings", "--repeat", 1)
    comparison = cli.json("trial", "compare", "reports/trial.json", "saver")
    assert [row["status"] for row in comparison["rows"]] == ["pass"] * 3


def test_every_page_on_the_store_opens(cli):
    home = cli.view()
    found, seen = {home}, set()
    with httpx.Client(timeout=60, follow_redirects=True) as client:
        while address := next(iter(found - seen), None):
            seen.add(address)
            page = client.get(address).raise_for_status()
            links = map(unescape, re.findall(r'(?:href|src)="([^"]+)"', page.text))
            targets = (urldefrag(urljoin(address, link)).url for link in links)
            found |= {each for each in targets if each.startswith(home) and "?" not in each}
    for part in ("screenshot", "candidate.patch", "/matrix", "/runs/1"):
        assert any(part in address for address in seen), part


def test_the_hall_of_fame_is_kept(cli):
    notice = cli.start("trial", "course", "--port", 0).stdout.readline().decode()
    hall = httpx.get(urljoin(re.search(r"http\S+", notice)[0], "/hall.json")).json()
    assert [(entry["seed"], entry["events"]) for entry in hall["synthetic_entries"]] == [(1, 5)]
