"""Fetches an npm release once, and checks it against its hash whenever it is used."""

import hashlib
import logging
import shutil
from base64 import b64encode
from contextlib import suppress
from pathlib import Path

from filelock import FileLock

from judgefarm.model.errors import SetupError
from judgefarm.model.record import digest_of
from judgefarm.toolchain.cache import cache_folder
from judgefarm.toolchain.node import npm

log = logging.getLogger(__name__)


def integrity_of(content: bytes) -> str:
    return f"sha512-{b64encode(hashlib.sha512(content).digest()).decode()}"


def fetch_tarball(release: str, integrity: str) -> bytes:
    """Returns the tarball of NAME@VERSION. npm fetches it, with the user's registry and proxy."""
    path = cache_folder("releases") / f"{digest_of(integrity.encode())[:24]}.tgz"
    with FileLock(path.with_suffix(".lock")):
        with suppress(FileNotFoundError):
            if integrity_of(content := path.read_bytes()) == integrity:
                return content
            log.warning("The cached copy of %s is damaged.", release)
        log.info("Fetching %s", release)
        partial = path.with_suffix(".partial")
        # A killed download leaves it behind.
        shutil.rmtree(partial, ignore_errors=True)
        try:
            _download(release, integrity, partial).replace(path)
        finally:
            shutil.rmtree(partial, ignore_errors=True)
        return path.read_bytes()


def _download(release: str, integrity: str, folder: Path) -> Path:
    folder.mkdir()
    try:
        # With a cache of its own, nothing of a failed try can spoil the next.
        npm(folder, "pack", release, "--ignore-scripts", f"--cache={folder / 'cache'}")
    except SetupError as error:
        output = [line for line in str(error).splitlines()[1:] if str(folder) not in line]
        raise SetupError(
            "\n".join([f"{release} could not be fetched. Nothing was kept; try again.", *output])
        ) from error
    [file] = folder.glob("*.tgz")
    if (found := integrity_of(file.read_bytes())) != integrity:
        raise SetupError(
            f"The registry's {release} is not the release that app.toml pins, and was not kept. "
            f"Try again, or check the registry.\nPinned: {integrity}\nFound:  {found}"
        )
    return file
