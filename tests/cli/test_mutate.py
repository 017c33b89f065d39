import httpx
import pytest

from support import JUDGE, TASK, solution

SURVIVOR = "main.js: drop document.title = 'Sketch'"
CAUGHT = "main.js: drop document.querySelector('p').hidden = false"
ADDED = "document.title = 'Sketch';\nimport { hide } from './hide.js';\nconst hidden = hide();\ndocument.querySelector('p').hidden = false;"


@pytest.fixture
def cli(cli):
    files = {
        "src/hide.js": "export const hide = () => (document.querySelector('p').hidden = true);\n"
    }
    (cli.task / "reference.patch").write_bytes(solution(ADDED, files))
    return cli


def set_aside(cli, *names):
    with (cli.task / "task.toml").open("a") as file:
        file.write(
            f'\n[[set_aside]]\nwhy = "The ticket leaves it open."\nmutants = {list(names)}\n'
        )


@pytest.mark.thorough
def test_a_survivor_is_listed_until_it_is_set_aside(cli):
    output = cli.run("mutate", TASK, status=1).stdout
    assert f'{TASK}: "{SURVIVOR}" survived\n' in output
    assert "  -document.title = 'Sketch';\n" in output
    assert "5 mutants: 2 caught, 2 survived, 1 not built" in output
    assert "Caught: 50.0% of those that build." in output

    found = cli.json("mutate", TASK, status=1)
    survivors = {
        each["name"]: each["diff"] for each in found["mutants"] if each["outcome"] == "survived"
    }
    listed = httpx.get(f"{cli.view()}batches/{found['batch']}").text
    assert "2 not as expected" in listed

    set_aside(cli, *survivors)
    found = cli.json("mutate", TASK)
    assert all(case["verdict"]["cached"] for case in found["cases"])
    assert (found["total"]["share_of_all"], found["total"]["share_of_faults"]) == (0.5, 1)

    # A diff is a variant as it stands.
    (cli.task / "variants/fixed-zone.patch").write_text(survivors[SURVIVOR])
    assert "pass, expected fail" in cli.run("audit", TASK, status=1).stdout
    # Of all these, only that variant is anybody's candidate.
    cli.flip_judge()
    assert len(cli.json("rejudge")["cases"]) == 1

    set_aside(cli, CAUGHT, "main.js: drop gone()")
    cli.edit(
        JUDGE, '.count, "statuses").to_equal(0)', '.content, "the status").to_contain("19:00")'
    )
    output = cli.run("mutate", TASK, status=1).stdout
    assert f'"{CAUGHT}" was caught, though it is set aside' in output
    assert f"{TASK}  main.js: drop gone()" in output


def test_a_judge_that_refuses_its_reference_catches_nothing(cli):
    cli.flip_judge()
    found = cli.json("mutate", TASK, "--shard", "2/5", status=1)
    assert [each["outcome"] for each in found["mutants"]] == ["no_verdict"]
    assert found["total"]["share_of_all"] is None
