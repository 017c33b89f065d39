import json
from functools import reduce
from operator import getitem

import pytest

from judgefarm.api.reports import verify
from judgefarm.reports.verify import first_difference
from support import ROOT, pairs, run, write_rows

ROWS = [
    *pairs((10, 5.0), (20, 30), (30, 10), cached_input_tokens=1),
    *(run("t", arm, status="fail", cached_input_tokens=1) for arm in "ab"),
]


def leaves(value, path=()):
    if isinstance(value, dict | list):
        for name, each in value.items() if isinstance(value, dict) else enumerate(value):
            yield from leaves(each, (*path, name))
    else:
        yield path, value


@pytest.fixture
def document(report):
    return report(ROWS, baseline="a", prices=["input=1,cached=1,output=1"], fail_if=["cost:+5%"])


def test_no_summary_can_be_changed_unnoticed(document):
    assert first_difference(document) is None
    summaries = {
        name: value
        for name, value in document.items()
        if name not in ("rows", "settings", "source", "kind", "format")
    }
    # The slices have one shape, so one of them stands for all.
    summaries["by"] = {"task": {"task-0": document["by"]["task"]["task-0"]}}
    for (*parents, name), value in leaves(summaries):
        parent = reduce(getitem, parents, document)
        parent[name] = value + 0.001 if isinstance(value, float) else "other"
        assert first_difference(document).startswith(
            f"{'.'.join(map(str, (*parents, name)))}: the report says"
        )
        parent[name] = value


@pytest.mark.parametrize(
    ("change", "words"),
    [
        (lambda d: d["rows"][0].update(duration_s=11), "digest: the report says"),
        (
            lambda d: d["rows"][2].update(duration_s=11),
            "Then metrics.duration_s.change: the report says",
        ),
        (lambda d: d["rows"][0].update(verdict="no figure shows this"), "digest:"),
        (lambda d: d["rows"].pop(), "digest:"),
        (lambda d: d["rows"].append(d["rows"][0]), "rows.8 repeats"),
        (lambda d: d["rows"][3].pop("arm"), "`rows.3.arm` is missing"),
        (lambda d: d["rows"][3].update(note="added"), "`rows.3.note`"),
        (lambda d: d["rows"].clear(), "No task and rep has a run"),
        (lambda d: d["settings"].update(interval="bootstrap"), "metrics.duration_s.low"),
        (lambda d: d["metrics"].pop("cost"), "metrics.cost: the report says nothing"),
        (lambda d: d.update(winner="b"), 'winner: the report says "b", but its rows give nothing'),
    ],
)
def test_other_changes_are_named(document, change, words):
    change(document)
    assert words in first_difference(document)


@pytest.mark.parametrize("name", ["digest", "rows"])
def test_a_report_without_its_digest_or_rows_is_inconsistent(document, tmp_path, name):
    document["rows"] = document["rows"] if name == "digest" else None
    del document["digest"]
    (file := tmp_path / "r.json").write_text(json.dumps(document))
    assert name in verify(str(file)).difference


@pytest.mark.thorough
def test_the_command(cli):
    cli.run(
        "report",
        write_rows(cli.folder / "runs.jsonl", ROWS),
        "--interval",
        "bootstrap",
        "-o",
        "r.json",
    )
    text = (cli.folder / "r.json").read_text()
    assert "consistent with its 8 rows" in cli.run("verify", "r.json").stdout
    # As jq on Windows would save it.
    resaved = json.dumps(
        json.loads(
            text, parse_float=lambda n: int(float(n)) if float(n).is_integer() else float(n)
        ),
        sort_keys=True,
    )
    assert cli.json("verify", "-", stdin=resaved.encode("utf-16")) == {
        "ok": True,
        "difference": None,
    }
    forged = text.replace('"both_passed": 3', '"both_passed": 4', 1)
    assert (
        "both_passed: the report says 4, but its rows give 3."
        in cli.run("verify", "-", stdin=forged.encode(), status=1).stdout
    )
    for content, words in (
        (text[:99], "not a JSON report"),
        ("[]", "no report"),
        (text.replace('"format": 1', '"format": 2'), "newer judgefarm"),
        (text.replace("{", '{"pairs": 99,', 1), "'pairs' twice"),
    ):
        assert words in cli.run("verify", "-", stdin=content.encode(), status=2).stderr


@pytest.mark.parametrize("kind", ["pairs", "predictions", "audit"])
def test_a_report_of_the_first_format_stays_consistent(kind):
    assert (
        first_difference(json.loads((ROOT / f"tests/reports/format-1/{kind}.json").read_text()))
        is None
    )
