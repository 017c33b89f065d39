"""What both ends of a connection to the server must agree on."""

import hmac
import io
import re
import zipfile
from collections.abc import Mapping
from functools import cache
from importlib.metadata import version

from judgefarm.model.errors import InputError
from judgefarm.toolchain.sources import own_code

DEFAULT_PORT = 8750
RELEASE_HEADER = "judgefarm-release"
# The largest candidate fits three times over.
UPLOAD_LIMIT = 64 * 2**20
# Left for an archive's own records.
LARGEST_FILE = UPLOAD_LIMIT - 2**20
VERDICT_FILE = "verdict.json"
JOB_FILE = "job.json"
# It holds a secret that a worker makes up, by which the server knows whose an attempt is.
HOLDER_HEADER = "judgefarm-holder"
# The only routes that a worker's token opens.
FOR_WORKERS = "/private/worker"


@cache
def release() -> str:
    """Returns the version with the hash of all code, which all parts of a farm must share."""
    return f"{version('judgefarm')}+{own_code().digest[:12]}"


def worker_token(token: str) -> str:
    """A farm's token gives that of its workers, but not the other way round."""
    token = token.strip().removeprefix("\ufeff")
    if not token or re.fullmatch("worker-[0-9a-f]{64}", token):
        return token
    return f"worker-{hmac.new(token.encode(errors='replace'), b'worker', 'sha256').hexdigest()}"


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
            members = archive.infolist()
            is_compressed = any(member.compress_type for member in members)
            if is_compressed or sum(member.file_size for member in members) > len(packed):
                raise InputError("The archive must not be compressed.")
            return {name: archive.read(name) for name in archive.namelist()}
    except (zipfile.BadZipFile, EOFError, RuntimeError, ValueError) as error:
        raise InputError(f"The archive cannot be read: {error}.") from error
