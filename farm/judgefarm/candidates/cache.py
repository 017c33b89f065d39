"""Caches the results of patches: starting git costs more than all else in a stored case."""

import gzip
from collections.abc import Callable
from contextlib import suppress

from judgefarm.model.errors import SetupError
from judgefarm.model.record import digest_of
from judgefarm.model.tree import Tree
from judgefarm.toolchain.cache import cache_folder
from judgefarm.toolchain.files import write_atomically


def cached_tree(key: str, make: Callable[[], Tree]) -> Tree:
    """Returns the tree cached under the hash `key`, or makes it and caches it if it can."""
    # Short names limit the cache to 65,536 files. The checksum tells apart keys that share one.
    name = key[:4]
    with suppress(OSError, SetupError):
        checksum, _, archive = (cache_folder("patches") / name).read_bytes().partition(b"\n")
        if checksum == digest_of(key.encode() + archive).encode():
            return Tree.from_tar(archive)
    tree = make()
    with suppress(OSError, SetupError):
        archive = gzip.compress(tree.to_tar(), compresslevel=1)
        checksum = digest_of(key.encode() + archive).encode()
        write_atomically(cache_folder("patches") / name, checksum + b"\n" + archive)
    return tree
