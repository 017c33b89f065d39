import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

from judgefarm import SetupError
from judgefarm.catalog.cases import selftest_cases
from judgefarm.catalog.catalog import Catalog
from judgefarm.judging.job import Job, failed, passed
from judgefarm.model.tree import Tree
from judgefarm.model.verdict import Environment, key_of
from judgefarm.store.batches import list_batches
from judgefarm.store.case_filters import count_cases
from judgefarm.store.cases import case_summaries, history_of
from judgefarm.store.database import open_database
from judgefarm.store.retractions import retract
from judgefarm.store.schema import metadata
from judgefarm.store.store import Store
from support import ROOT, SAMPLE, TASK

HERE = Environment(browser="b", node="n", playwright="p", system="s", architecture="a", mode="warm")


class OneCase:
    def __init__(self, store):
        self.store = store
        self.submission = next(selftest_cases(Catalog([SAMPLE]).task(TASK)))
        self.inputs = self.submission.case.inputs("engine")
        self.key = key_of(self.inputs, HERE)
        self.batch = store.add_batch("judge", HERE, [self.submission], [self.key])

    def add(self, attempt, outcome):
        case = self.submission.case
        job = Job(case=case, attempt=attempt, inputs=self.inputs, environment=HERE, trace=False)
        verdict = (
            job.error("killed", "gone")
            if outcome == "error"
            else job.conclude([passed("applies"), failed(outcome, "a", attempt)])
        )
        self.store.add_attempts(self.batch, [(0, verdict)])
        return self.store.standing(self.key)


@pytest.fixture
def one_case(tmp_path):
    with closing(Store(tmp_path / "100% a store?")) as store:
        yield OneCase(store)


def test_the_first_verdict_that_is_no_error_stands(one_case):
    assert one_case.add("1", "error").verdict is None
    assert one_case.add("2", "builds").verdict.attempt == "2"
    one_case.add("3", "error")
    standing = one_case.add("4", "builds")
    assert (standing.verdict.attempt, standing.unstable) == ("2", False)


def test_another_first_failure_makes_the_key_unstable(one_case):
    one_case.add("1", "builds")
    standing = one_case.add("2", "page_loads")
    assert (standing.verdict.attempt, standing.unstable) == ("1", True)


@pytest.mark.parametrize(
    ("outcomes", "retracted", "summary"),
    [
        ([], [], ("unjudged", None)),
        (["error"], [], ("error", None)),
        (["error", "builds", "error"], [], ("fail", "builds")),
        (["builds", "page_loads"], [], ("unstable", None)),
        (["builds", "page_loads"], ["0"], ("fail", "page_loads")),
        (["builds", "error"], ["0"], ("error", None)),
        (["builds", "error"], ["0", "1"], ("unjudged", None)),
    ],
)
def test_a_summary_has_the_outcome_that_stands(one_case, outcomes, retracted, summary):
    for number, outcome in enumerate(outcomes):
        one_case.add(str(number), outcome)
    if retracted:
        retract(one_case.store, retracted, "A test.")
    (found,) = case_summaries(one_case.store, *list_batches(one_case.store))
    assert (found.status, found.first_failed) == summary


def test_a_second_delivery_changes_nothing(one_case):
    one_case.add("1", "builds")
    assert not one_case.add("1", "page_loads").unstable
    assert one_case.store.count_attempts() == 1


@pytest.mark.parametrize(
    "statement", ["DELETE FROM attempts", "UPDATE attempts SET status = 'pass'"]
)
def test_verdicts_are_only_ever_added(one_case, statement):
    one_case.add("1", "builds")
    with (
        closing(sqlite3.connect(one_case.store.folder / "store.db")) as database,
        pytest.raises(sqlite3.IntegrityError),
    ):
        database.execute(statement)


def test_the_migrations_lead_to_the_schema(tmp_path):
    shutil.unpack_archive(ROOT / "tests/released/format-1.tar.xz", tmp_path)
    with open_database(tmp_path / ".judgefarm/store.db").connect() as connection:
        assert compare_metadata(MigrationContext.configure(connection), metadata) == []


def test_a_newer_store_is_refused_and_left_alone(one_case):
    with closing(sqlite3.connect(one_case.store.folder / "store.db")) as database, database:
        database.execute("UPDATE alembic_version SET version_num = '9999'")
    with pytest.raises(SetupError, match=r"newer judgefarm.*9999"):
        Store(one_case.store.folder)


def test_a_file_that_is_no_database(tmp_path):
    (tmp_path / "store.db").write_text("hello" * 100)
    with pytest.raises(SetupError, match="not a database"):
        Store(tmp_path)


def test_damaged_content_is_noticed_and_restored(tmp_path):
    tree = Tree({"a": b"right"})
    Store(tmp_path).add_tree(tree)
    next(p for p in tmp_path.glob("content/*/*") if p.read_bytes() == b"right").write_text("wrong")
    store = Store(tmp_path)
    with pytest.raises(SetupError, match="damaged"):
        store.content.tree(tree.digest)
    store.add_tree(tree)
    assert store.content.tree(tree.digest) == tree


def test_several_processes_create_and_share_one_store(tmp_path):
    script = f"import judgefarm as j; j.Client(store={str(tmp_path)!r}).judge_many(('double-submit', 'x') for _ in 'a'); c = j.Client(store={str(tmp_path)!r}); [c.judge('double-submit', 'x', fresh=True) for _ in range(10)]"
    processes = [subprocess.Popen([sys.executable, "-c", script]) for _ in range(3)]
    assert [process.wait() for process in processes] == [0, 0, 0]
    assert 31 <= Store(tmp_path).count_attempts() <= 33


def test_a_new_store_has_the_schema_that_a_released_one_is_migrated_to(tmp_path):
    shutil.unpack_archive(ROOT / "tests/released/format-1.tar.xz", tmp_path / "released")

    def schema_of(folder):
        Store(folder).close()
        with closing(sqlite3.connect(folder / "store.db")) as database:
            listed = database.execute("SELECT name, sql FROM sqlite_schema WHERE sql NOT NULL")
            return {name: sql.split() for name, sql in listed}

    assert schema_of(tmp_path / "new") == schema_of(
        next(tmp_path.rglob("released/**/store.db")).parent
    )


def test_a_case_ends_as_its_worst_round_did(one_case):
    def end(attempt, outcome):
        one_case.add(attempt, outcome)
        (latest,) = history_of(one_case.store, one_case.submission.case, 1)
        one_case.store.end_cases(one_case.batch, [latest.verdict])
        return {
            name for name, number in count_cases(one_case.store, one_case.batch).items() if number
        }

    assert count_cases(one_case.store, one_case.batch)["waiting"] == 1
    assert end("1", "mark_under_pointer") == {"all", "judged", "fail"}
    assert end("2", "builds") == {"all", "unstable"}
    assert end("3", "error") == end("4", "builds") == {"all", "error"}
