"""Runs other people's code, and owns the processes, images and containers that this takes.

A sandbox   `specs` describes one, `sandbox` opens it, and `channel` talks to it. `software` packs
            the programs that go into it, and `secrets` keeps keys out of what comes back.
Images      `images` has the recipes for judging, `layers` those for sandboxes, and `docker` builds.
Processes   `containers` starts and ends containers, and `processes` ends local processes.
            `listening` serves judgefarm's own web apps.
"""
