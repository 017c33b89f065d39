"""Packs what a user of this release has stored, for later releases to open.

Run it when a format changes, as `PYTHONPATH=tests python tests/released/freeze.py NAME`.
Then add NAME to `ARCHIVES` in the test. An existing archive is never made again.
"""

import shutil
import sys
import tarfile
import tempfile
from contextlib import closing
from pathlib import Path

from pairing import SOLVE, experiment
from support import HIDDEN, ROOT, SAMPLE, TASK, Cli, pairs, prediction, solution, write_rows
from trialling import ONE_CELL, function

LEFT_OUT = ("__pycache__", ".gitignore")


def write_inputs(folder):
    patches = {"right": solution(), "wrong": solution(HIDDEN)}
    write_rows(folder / "predictions.jsonl", [prediction(p, name) for name, p in patches.items()])
    write_rows(folder / "imported.jsonl", pairs((100, 80), (60, 55), (30, 35)))
    shutil.copytree(ROOT / "apps/sites/preferences", folder / "catalog/apps/sites/settings")
    function(folder, "saver", "save(url)")
    (folder / "agent").mkdir()
    (folder / "agent/reference.patch").write_bytes(patches["right"])
    (folder / "agent/solve.sh").write_text(SOLVE)
    solver = {"command": ["sh", "./agent/solve.sh"], "files": "agent"}
    arms = {"idle": {"agent": {"command": ["true"]}}, "solver": {"agent": solver}}
    experiment(folder, arms, "experiment.toml")


def use(cli):
    sources = {
        "audit": cli.json("audit", TASK)["batch"],
        "predictions": cli.json("judge", "--predictions", "predictions.jsonl", status=1)["batch"],
        "imported": cli.json("import", "imported.jsonl")[0]["experiment"],
        "paired": cli.json("pair", "experiment.toml", status=1)["experiment"],
    }
    (cli.folder / "reports").mkdir()
    for name, source in sources.items():
        cli.run("report", source, "-o", f"reports/{name}.json")
    cli.run("trial", "run", "saver.toml", *ONE_CELL, "--repeat", 1, "-o", "reports/trial.json")
    cli.run("trial", "course", "reference", "--seed", 1)
    cli.run("export", "runs", sources["paired"], "--out", "dataset")
    cli.run("export", "verdicts", "--out", "dataset")


def anonymous(member):
    member.uid, member.gid, member.uname, member.gname = 0, 0, "", ""
    return None if Path(member.name).name in LEFT_OUT else member


def main(name):
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary)
        with closing(Cli(folder, shutil.copytree(SAMPLE, folder / "catalog"))) as cli:
            write_inputs(folder)
            use(cli)
        with tarfile.open(Path(__file__).with_name(f"{name}.tar.xz"), "x:xz") as archive:
            archive.add(folder, ".", filter=anonymous)


if __name__ == "__main__":
    main(sys.argv[1])
