"""Sends a server the content that it lacks."""

from collections.abc import Sequence

from judgefarm.farm.connection import FarmConnection
from judgefarm.farm.wire import LARGEST_FILE, UPLOAD_LIMIT
from judgefarm.model.case import Submission
from judgefarm.model.errors import InputError

BYTES_AT_ONCE = 8 * 2**20
FILES_AT_ONCE = 2000


def check_sizes(submissions: Sequence[Submission]) -> None:
    trees = {tree.digest: (each.case, tree) for each in submissions for tree in each.trees}
    for case, tree in trees.values():
        for path, content in tree.files.items():
            if len(content) > LARGEST_FILE:
                raise InputError(
                    f"{case.task}: {path} is {len(content) / 2**20:.0f} MB, and a farm takes "
                    f"uploads under {UPLOAD_LIMIT // 2**20} MB. Shrink it, or use --local."
                )


def upload(connection: FarmConnection, submissions: Sequence[Submission]) -> None:
    trees = {tree.digest: tree for each in submissions for tree in each.trees}
    blobs = {digest: blob for tree in trees.values() for digest, blob in tree.blobs.items()}
    load: dict[str, bytes] = {}
    size = 0
    for digest in connection.missing(list(blobs)):
        if load and (size + len(blobs[digest]) > BYTES_AT_ONCE or len(load) == FILES_AT_ONCE):
            connection.upload(load)
            load, size = {}, 0
        load[digest] = blobs[digest]
        size += len(blobs[digest])
    if load:
        connection.upload(load)
