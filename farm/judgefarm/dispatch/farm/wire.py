"""What both ends of a connection to the server must agree on."""

import io
import zipfile
from collections.abc import Mapping
from functools import cache
from importlib.metadata import version

from judgefarm.judging.job import engine_digest
from judgefarm.model.errors import InputError

DEFAULT_PORT = 8750
RELEASE_HEADER = "judgefarm-release"
# The largest candidate fits three times over.
UPLOAD_LIMIT = 64 * 2**20
# Left for an archive's own records.
LARGEST_FILE = UPLOAD_LIMIT - 2**20
VERDICT_FILE = "verdict.json"


@cache
def release() -> str:
    return f"{version('judgefarm')}+{engine_digest()[:12]}"


def pack(files: Mapping[str, bytes]) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def unpack(packed: bytes) -> dict[str, bytes]:
    """In the order in which they were packed."""
    try:
        with zipfile.ZipFile(io.BytesIO(packed)) as archive:
            if sum(member.file_size for member in archive.infolist()) > len(packed):
                raise InputError("The archive must not be compressed.")
            return {name: archive.read(name) for name in archive.namelist()}
    except zipfile.BadZipFile as error:
        raise InputError(f"The archive cannot be read: {error}.") from error
