"""A store that is too large, damaged, read-only or full."""

import os
import shutil
import sqlite3
from contextlib import closing

import pytest

from judgefarm.catalog.cases import candidate_case
from judgefarm.catalog.catalog import Catalog
from judgefarm.judging.job import Job, passed
from judgefarm.model.gc import GcRequest
from judgefarm.model.verdict import Environment
from judgefarm.store.batches import list_batches
from judgefarm.store.cases import judged_cases
from judgefarm.store.damage import find_damaged
from judgefarm.store.gc import collect
from judgefarm.store.store import Store, StoreError
from support import ROOT, SAMPLE, TASK, in_namespaces, solution

HERE = Environment(browser="b", node="n", playwright="p", system="s", architecture="a", mode="warm")
MB = 10**6


@pytest.fixture
def store(tmp_path):
    with closing(Store(tmp_path / ".judgefarm")) as store:
        yield store


def add_batch(store, *letters, labels=None):
    """Each letter is a candidate of 1 MB that passes, and that leaves 0.1 MB of evidence."""
    task = Catalog([SAMPLE]).task(TASK)
    patches = (solution(files={"public/large.txt": letter * MB}) for letter in letters)
    submissions = [
        candidate_case(task, patch, "-", store.content.find, labels) for patch in patches
    ]
    jobs = [Job.of(each.case, os.urandom(8).hex(), HERE, False) for each in submissions]
    batch = store.add_batch("judge", HERE, submissions, [job.key for job in jobs])
    for position, job in enumerate(jobs):
        if not store.standing(job.key).verdict:
            store.add_attempts(batch, [(position, job.conclude([passed("applies")]))])
            store.evidence.add(job.attempt, {"console.log": bytes(MB // 10)})
    return batch


def shrink(store, size, dry_run=False):
    return collect(store.folder, GcRequest(days=None, max_bytes=int(size), dry_run=dry_run))


def test_evidence_goes_first_and_then_the_oldest_batches(store):
    oldest, older, newest = (add_batch(store, *letters) for letters in ("ab", "c", "ad"))
    store.compact()
    whole = shrink(store, 100 * MB)
    assert (whole.evidence, whole.batches) == (0, ())
    done = shrink(store, whole.size - MB // 20)
    assert (done.evidence, done.batches) == (1, ())

    assert shrink(store, 2.6 * MB, dry_run=True).batches == (oldest, older)
    assert (len(list_batches(store)), len(store.evidence.oldest_first())) == (3, 3)
    done = shrink(store, 2.6 * MB)
    assert done.batches == (oldest, older) and 2 * MB < done.size <= 2.6 * MB
    assert [each.verdict.status for each in judged_cases(store, newest)] == ["pass"] * 2
    assert (store.count_attempts(), find_damaged(store)) == (2, {})
    with pytest.raises(StoreError, match="only ever added"), store.transaction() as connection:
        connection.exec_driver_sql("DELETE FROM attempts")


def test_experiments_and_running_batches_stay(store, cli):
    of_runs, running = add_batch(store, "a", labels={"run": "1"}), add_batch(store, "b")
    add_batch(store, "c")
    with store.running(running):
        done = cli.run("gc", "--max-size", "1KB", status=3)
    assert "Removed 1 batch" in done.stdout and "never removed" in done.stderr
    assert [each.batch for each in list_batches(store)] == [of_runs, running]
    assert find_damaged(store) == {}
    assert "with its unit" in cli.run("gc", "--max-size", "10", status=2).stderr


def damage(store, content):
    (path,) = (p for p in store.content.folder.glob("*/*") if p.read_bytes() == content)
    path.write_bytes(b"damaged")
    return path


def test_damaged_content_is_restored_or_named(store, cli):
    add_batch(store, "a")
    page = Catalog([SAMPLE]).task(TASK).base.files["index.html"]
    of_the_app, own = damage(store, page), damage(store, b"a" * MB)
    output = cli.run("doctor", status=3).stdout
    assert str(of_the_app) in output and "(public/large.txt)" in output
    assert f"Not rejudged. {TASK} -: {own}" in cli.run("rejudge", "--all", status=3).stderr
    assert of_the_app.read_bytes() == page
    add_batch(store, "a")
    assert find_damaged(store) == {}


def released_store(folder):
    shutil.unpack_archive(ROOT / "tests/released/format-1.tar.xz", folder / "released")
    return folder / "released/.judgefarm"


def with_a_dead_writer(store, folder):
    """The latest rows are in the log alone."""
    add_batch(store, "a")
    copy = shutil.copytree(store.folder, folder / "copy")
    (copy / "store.db-shm").unlink()
    return copy


@pytest.mark.parametrize(
    ("kind", "fault"),
    [
        ("released", "read-only"),
        ("with a dead writer", "full"),
        pytest.param("released", "full", marks=pytest.mark.thorough),
        pytest.param("with a dead writer", "read-only", marks=pytest.mark.thorough),
    ],
)
def test_a_store_that_cannot_be_written_can_be_read(store, cli, kind, fault):
    source = (
        released_store(cli.folder) if kind == "released" else with_a_dead_writer(store, cli.folder)
    )
    with closing(
        sqlite3.connect(shutil.copytree(source, cli.folder / "counted") / "store.db")
    ) as database:
        ((batches,),) = database.execute("select count(*) from batches")
    (disk := cli.folder / "disk").mkdir()
    spoil = (
        f"mount -o remount,ro {disk}"
        if fault == "read-only"
        else f"! cp /dev/zero {disk}/ballast 2>/dev/null"
    )
    setup = f"mount -t tmpfs -o size=8m none {disk} && cp -r {source}/. {disk} && {spoil}"
    cli.program = in_namespaces(cli.program, setup, "--mount")
    assert len(cli.json("status", "--local", "--store", disk)["batches"]) == batches
    assert cli.json("report", "--store", disk)["rows"]
    words = "is read-only" if fault == "read-only" else "No space left on device"
    assert words in cli.run("rejudge", "--all", "--store", disk, status=3).stderr
