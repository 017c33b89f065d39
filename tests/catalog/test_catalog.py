import codecs

import pytest

from judgefarm import InputError
from judgefarm.candidates.patches import make_patch
from judgefarm.catalog.cases import candidate_case, selftest_cases
from judgefarm.catalog.catalog import Catalog
from judgefarm.model.tree import Tree
from support import TASK

TOML = f"tasks/{TASK}/task.toml"
JUDGE = f"tasks/{TASK}/judge.py"


def inputs(cli):
    _, reference = selftest_cases(Catalog([cli.catalog]).task(TASK))
    return reference.case.inputs("engine").model_dump()


@pytest.mark.parametrize(
    ("path", "old", "new", "message"),
    [
        (TOML, "title", "titel", "unknown field `titel`. Did you mean 'title'"),
        (TOML, "why", "wyh", "`variants.fixed-zone.wyh`. Did you mean 'why'"),
        (TOML, '"bug"', '"bugs"', "`kind`.*'bugs'"),
        (TOML, "format = 1", "format = 2", "newer judgefarm"),
        (TOML, "format = 1", "", "`format` is missing"),
        (TOML, "format = 1", "format = ", "not valid TOML.*line 1"),
        (TOML, '"sketch"', '"skech"', "`app`.*Did you mean 'sketch'"),
        (
            TOML,
            '"mark_under_pointer"',
            '"mark_under"',
            "`seed_fails_at`.*Did you mean 'mark_under_pointer'",
        ),
        (TOML, 'at = "local_time"', "", "needs `at`"),
        (TOML, "variants.fixed-zone", "variants.other", "other.patch is missing"),
        (
            "apps/sketch/app.toml",
            "cpu_seconds",
            "cpu",
            "`limits.cpu`. Did you mean 'cpu_seconds'|`limits.cpu`. Choose",
        ),
        ("apps/sketch/app.toml", '"src"', '"../src"', "`editable.0`.*inside"),
        (
            JUDGE,
            "def page_loads(user: User)",
            "def page_loads(usr: User)",
            "line 7.*Did you mean 'user'",
        ),
        (JUDGE, "def page_loads", "async def page_loads", "plain function"),
        (JUDGE, "def page_loads", "def local_time", "'local_time' is taken"),
        (JUDGE, "def page_loads", "def (", "judge.py, line 7"),
    ],
)
def test_a_bad_file_is_named_with_its_field(cli, path, old, new, message):
    cli.edit(path, old, new)
    with pytest.raises(InputError, match=message) as error:
        Catalog([cli.catalog]).task(TASK)
    assert str(cli.catalog) in str(error.value)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_task_saved_on_windows_reads_the_same(cli, encoding):
    before = inputs(cli), Catalog([cli.catalog]).task(TASK).summary
    for path in cli.task.rglob("*.*"):
        path.write_bytes(codecs.encode(path.read_text().replace("\n", "\r\n"), encoding))
    assert (inputs(cli), Catalog([cli.catalog]).task(TASK).summary) == before


@pytest.mark.parametrize(
    ("path", "old", "new", "parts"),
    [
        (TOML, "Marks land", "Dots land", set()),
        (TOML, "It also pins", "Pins", set()),
        (f"tasks/{TASK}/ticket.md", "Click", "Tap", set()),
        (JUDGE, "19:00", "20:00", {"judge"}),
        (TOML, "kind =", "judge_viewport = { width = 400 }\nkind =", {"settings"}),
        ("apps/sketch/app.toml", "512", "600", {"settings"}),
        ("apps/sketch/index.html", "<h1>", "<h1 id=a>", {"base", "candidate", "regression"}),
        ("apps/sketch/package.json", "true", "false", {"app", "base", "candidate", "regression"}),
    ],
)
def test_only_what_can_change_a_verdict_is_hashed(cli, path, old, new, parts):
    before = inputs(cli)
    cli.edit(path, old, new)
    assert {part for part, digest in inputs(cli).items() if digest != before[part]} == parts


def test_a_judge_carries_only_the_helpers_that_it_imports(cli):
    helpers = cli.catalog / "apps/sketch/helpers"
    helpers.mkdir()
    (helpers / "ink.py").write_text("from .colours import BLACK\n")
    (helpers / "colours.py").write_text("BLACK = 255\n")
    (helpers / "unused.py").write_text("")
    (cli.task / "fixtures").mkdir()
    (cli.task / "fixtures/alpha.txt").write_text("255")
    cli.edit(JUDGE, "INK =", "from .helpers import ink\nINK =")
    cli.edit(JUDGE, "pointer(user: User)", "pointer(user, fixtures)")
    cli.edit(
        JUDGE,
        "to_equal(255)",
        "to_equal(min(ink.BLACK, int((fixtures / 'alpha.txt').read_text())))",
    )
    files = Catalog([cli.catalog]).task(TASK).judge.tree.files
    assert set(files) == {"judge.py", "helpers/ink.py", "helpers/colours.py", "fixtures/alpha.txt"}
    assert cli.json("selftest", TASK)["ok"]


def test_a_users_task_takes_the_place_of_a_bundled_one(cli):
    cli.task.rename(cli.task.with_name("double-submit"))
    assert Catalog([cli.catalog]).task("double-submit").app.name == "sketch"


def test_suites(cli):
    (cli.catalog / "tasks/suites").mkdir()
    suite = cli.catalog / "tasks/suites/mine.txt"
    suite.write_bytes(f"\ufeff# Ours\r\n{TASK}  # canvas\r\n\r\ndouble-submit\r\n{TASK}".encode())
    assert [task.id for task in Catalog([cli.catalog]).select(suite="mine")] == [
        TASK,
        "double-submit",
    ]
    suite.write_text("\ndouble-sumbit")
    with pytest.raises(InputError, match=r"line 2.*Did you mean 'double-submit'"):
        Catalog([cli.catalog]).select(suite="mine")


@pytest.mark.parametrize(
    "save",
    [
        lambda text: text.replace("\n", "\r\n").encode("utf-16"),
        lambda text: text.encode("cp1252"),
        lambda text: text.replace("Where:", "\x1b[1mWhere:\x1b[0m").encode(),
        lambda text: make_patch(Tree(), Tree({"REPORT.md": text.encode()})),
    ],
)
def test_a_report_is_the_same_candidate_however_it_was_saved(save):
    task = Catalog().task("qa-header-shadow")
    text = "Where: the café’s filters\nWhat: they take no clicks\n"
    plain, saved = (
        candidate_case(task, content, "-", lambda _: None).case
        for content in (text.encode(), save(text))
    )
    assert saved == plain and plain.candidate.refusal is None
