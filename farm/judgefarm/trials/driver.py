"""A driver that is ready to be started."""

import gzip
import io
import tarfile
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from judgefarm.model.tree import Tree
from judgefarm.model.trial import ARCHIVE, HERE, LAUNCH_FILE, DriverCommand, Setup

PROGRAMS = Path(__file__).with_name("programs")


@dataclass(frozen=True)
class Driver:
    name: str
    setup: Setup
    """All that makes it this driver and no other."""
    launch: DriverCommand
    files: Mapping[str, bytes] = field(default_factory=dict)
    """They lie beside the launch."""
    scripts: Mapping[str, Tree] | None = None
    """By site, further files, if it can operate only some."""
    installed: Path | None = None
    is_offline: bool = False
    is_synthetic: bool = False
    seconds: float | None = None

    def knows(self, site: str) -> bool:
        return self.scripts is None or site in self.scripts

    def setup_on(self, site: str) -> Setup:
        return self.setup | ({"script": self.scripts[site].digest[:12]} if self.scripts else {})

    def folder_for(self, site: str, *, travels: bool) -> Tree:
        """One that travels holds what is installed; any other points at it."""
        files = {**self.files, **(self.scripts[site].files if self.scripts else {})}
        here = HERE if travels or not self.installed else str(self.installed)
        if travels and self.installed:
            files[ARCHIVE] = self._archive
        launch = self.launch.model_copy(update={"here": here})
        return Tree(files | {LAUNCH_FILE: launch.model_dump_json().encode()})

    @cached_property
    def _archive(self) -> bytes:
        """Without times or owners, so that a store keeps one copy of a build."""

        def plain(member: tarfile.TarInfo) -> tarfile.TarInfo:
            member.mtime = member.uid = member.gid = 0
            member.uname = member.gname = ""
            return member

        assert self.installed
        with tarfile.open(fileobj=(buffer := io.BytesIO()), mode="w") as archive:
            archive.add(self.installed, HERE, filter=plain)
        return gzip.compress(buffer.getvalue(), compresslevel=6, mtime=0)
