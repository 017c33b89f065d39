"""Whether a gate at 10% on a replay is green for the same build twice, and red for a slowed one."""

import json
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from batches import kept_or_new_store
from pair_fairness import RELAY, slowed

CALLS = Path(__file__).parents[1] / "examples/replay.toml"
METRIC = "browser_tool_wall_s"
DELAYS_S = (0, 0.1)
REPEATS = 5


def main() -> None:
    with tempfile.TemporaryDirectory() as folder, kept_or_new_store() as store:
        shutil.copy(RELAY, folder)
        for delay in DELAYS_S:
            replay = f"format = 1\ntool = {slowed(delay)}\ncalls_from = {json.dumps(str(CALLS))}\n"
            Path(folder, f"{delay}.toml").write_text(replay)
        for delay in DELAYS_S:
            command = ["trial", "compare", "0.toml", f"{delay}.toml", "--fail-if", f"{METRIC}:+10%"]
            command += ["--repeat", str(REPEATS)]
            done = subprocess.run(
                [sys.executable, "-m", "judgefarm", *command, "--json", "--store", store],
                cwd=folder,
                stdout=subprocess.PIPE,
            )
            change = json.loads(done.stdout)["times"][METRIC]
            print(
                f"{delay} s more for each call, {change['pairs']} pairs: {change['change']:+.1%} "
                f"({change['low']:+.1%} to {change['high']:+.1%}), exit status {done.returncode}",
                flush=True,
            )


if __name__ == "__main__":
    main()
