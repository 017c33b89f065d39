import asyncio
import os

import psutil

from judgefarm.sandbox.channel import SandboxChannel
from judgefarm.toolchain.node import NODE


def test_stop_ends_a_child_that_is_born_meanwhile_and_hides_its_environment(tmp_path):
    """Chrome's children do so when a run is stopped while its browser starts."""
    (sleep := tmp_path / "sleep").symlink_to("/bin/sleep")
    spawner = 'for _ in $(seq 400); do env -i "$0" 20 & echo; sleep 0.002; done; wait'

    def children():
        return [
            p for p in psutil.process_iter(["cmdline"]) if p.info["cmdline"] == [str(sleep), "20"]
        ]

    async def stop_it():
        async with SandboxChannel.open([str(NODE)]) as channel:
            env = {"PATH": os.defpath, "RUN_FOLDER": channel.root}
            program = channel.start(["sh", "-c", spawner, str(sleep)], env)
            while not children():
                assert await program.line() is not None
            await channel.stop()

    asyncio.run(stop_it())
    assert not children()
