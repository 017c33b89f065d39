"""A driver that is ready to be started."""

import gzip
import io
import tarfile
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from pydantic import TypeAdapter

from judgefarm.model.tree import Tree
from judgefarm.model.trial import ARCHIVE, HERE, LAUNCH_FILE, DriverCommand, ReplayedCall, Setup

CALLS = TypeAdapter(tuple[ReplayedCall, ...])


@dataclass(frozen=True)
class Driver:
    name: str
    setup: Setup
    """All that identifies the driver, for comparing its versions."""
    launch: DriverCommand
    files: Mapping[str, bytes] = field(default_factory=dict)
    """The files that its folder holds beside the command."""
    scripts: Mapping[str, Tree] | None = None
    """Further files for each site, if the driver can operate only those sites."""
    installed: Path | None = None
    is_offline: bool = False
    is_synthetic: bool = False
    seconds: float | None = None

    def knows(self, site: str) -> bool:
        return self.scripts is None or site in self.scripts

    def setup_on(self, site: str) -> Setup:
        return self.setup | ({"script": self.scripts[site].digest[:12]} if self.scripts else {})

    def folder_for(self, site: str, *, portable: bool) -> Tree:
        """Returns the driver's folder. A `portable` one holds the build, and not its path."""
        files = {**self.files, **(self.scripts[site].files if self.scripts else {})}
        here = HERE if portable or not self.installed else str(self.installed)
        if portable and self.installed:
            files[ARCHIVE] = self._archive
        launch = self.launch.model_copy(update={"here": here})
        return Tree(files | {LAUNCH_FILE: launch.model_dump_json().encode()})

    @cached_property
    def _archive(self) -> bytes:
        """The installed build, without times or owners, so that a store keeps one copy of it."""

        def plain(member: tarfile.TarInfo) -> tarfile.TarInfo:
            member.mtime = member.uid = member.gid = 0
            member.uname = member.gname = ""
            return member

        assert self.installed
        with tarfile.open(fileobj=(buffer := io.BytesIO()), mode="w") as archive:
            archive.add(self.installed, HERE, filter=plain)
        return gzip.compress(buffer.getvalue(), compresslevel=6, mtime=0)
