from pathlib import Path

import pytest

from judgefarm.model.tree import Tree
from support import JUDGE, TASK


@pytest.mark.thorough
def test_shards_merge_into_a_store_that_serves_as_if_it_had_judged_them(cli):
    for shard in (1, 2):
        cli.run("selftest", TASK, "--shard", f"{shard}/2", "--store", f"shard {shard}")
    untouched = Tree.read(cli.folder / "shard 1").files["store.db"]
    assert (
        "shard 2: 1 batch, 1 case and 1 attempt added"
        in cli.run("import", "shard 1", "shard 2").stdout
    )
    assert cli.json("import", "shard 1") == [
        {
            "source": "shard 1",
            "batches": 0,
            "cases": 0,
            "bad_rows": 0,
            "attempts": 0,
            "retractions": 0,
            "experiments": 0,
            "runs": 0,
            "launches": 0,
            "entries": 0,
        }
    ]
    assert Tree.read(cli.folder / "shard 1").files["store.db"] == untouched
    assert [batch["finished"] for batch in cli.json("status")["batches"]] == [True, True]

    seed, reference = (case["verdict"] for case in cli.json("selftest", TASK)["cases"])
    assert (seed["cached"], reference["cached"]) == (True, True)
    assert Path(seed["evidence"]["screenshot"]).is_relative_to(cli.folder / ".judgefarm")
    cli.edit(JUDGE, "19:00", "20:00")
    assert [change["candidate"] for change in cli.json("rejudge")["changes"]] == ["reference"]


def test_what_is_not_another_store_is_refused(cli):
    cli.run("judge", TASK, "-", "--store", "downloads/shard", stdin=b"no patch", status=1)
    assert "Did you mean downloads/shard?" in cli.run("import", "downloads", status=2).stderr
    assert "would be merged into" in cli.run("import", ".judgefarm", status=2).stderr
    (cli.folder / "downloads/store.db").write_text("hello" * 100)
    assert "not a database" in cli.run("import", "downloads", status=2).stderr
    assert cli.attempts() == []
