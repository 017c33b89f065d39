import httpx
import pytest

from support import JUDGE, MARKUP, REFERENCE, TASK, prediction, read_rows, solution


def wrong_while(cli):
    """The judge refuses the reference for as long as the returned file exists."""
    flag = cli.folder / "flag"
    flag.touch()
    wrong = f"to_equal(0 if __import__('os').path.exists({str(flag)!r}) else 255)"
    cli.edit(JUDGE, "to_equal(255)", wrong)
    return flag


@pytest.mark.thorough
def test_a_retracted_batch_counts_nowhere_and_rejudge_takes_it_up(cli):
    flag = wrong_while(cli)
    batch = cli.json(*cli.predictions([prediction(solution())]), status=1)["batch"]
    flag.unlink()
    cli.run("import", ".judgefarm", "--store", "copy")
    (attempt,) = cli.json("retract", batch, "--why", MARKUP)["attempts"]

    assert "no verdict" in cli.run("export", "verdicts", status=2).stderr
    cli.run("import", ".judgefarm", "--store", "copy")
    assert "no verdict" in cli.run("export", "verdicts", "--store", "copy", status=2).stderr
    address = f"{cli.view()}batches/{batch}/cases/0"
    assert "Its verdict was retracted" in httpx.get(address).text
    page = httpx.get(address, params={"attempt": attempt}).text
    assert "counts for nothing: &lt;img" in page

    (case,) = cli.json("rejudge")["cases"]
    assert (case["verdict"]["status"], case["unstable"]) == ("pass", False)
    assert [row["status"] for row in read_rows(cli.run("export", "verdicts", batch).stdout)] == [
        "pass"
    ]
    assert [each["status"] for each in cli.attempts()] == ["fail", "pass"]
    assert cli.json("rejudge")["cases"] == []


@pytest.mark.thorough
def test_retracting_one_of_two_that_disagree_makes_the_key_stable(cli):
    flag = wrong_while(cli)
    wrong = cli.json("judge", TASK, REFERENCE, status=1)["attempt"]
    flag.unlink()
    right = cli.json("judge", TASK, REFERENCE, "--fresh", status=3)["attempt"]

    assert (
        "no attempt or batch 'other'"
        in cli.run("retract", wrong, "other", "--why", "x", status=2).stderr
    )
    assert "needs a reason" in cli.run("retract", wrong, "--why", " ", status=2).stderr
    assert cli.json("retract", wrong, "--why", "A bad disk.")["new"] == 1
    assert cli.json("retract", wrong, "--why", "Again.")["new"] == 0
    verdict = cli.json("judge", TASK, REFERENCE)
    assert (verdict["attempt"], verdict["cached"], verdict["unstable"]) == (right, True, False)
