"""Finds missing or damaged content that a store's cases need, and restores it."""

from collections.abc import Collection, Iterable
from functools import cache

from sqlalchemy import select

from judgefarm.model.case import Case
from judgefarm.model.tree import Tree
from judgefarm.store.content import DamagedContent
from judgefarm.store.schema import cases
from judgefarm.store.store import Store


def find_damaged(store: Store) -> dict[str, str]:
    """Returns, by the hash of each missing or damaged file, what it belongs to."""
    owners: dict[str, str] = {}
    with store.transaction() as connection:
        for batch, record in connection.execute(select(cases.c.batch, cases.c.record)):
            case = Case.model_validate_json(record)
            for tree in case.trees:
                owners.setdefault(tree, f"{case.task} {case.name} in the batch {batch}")
    is_intact = cache(store.content.is_intact)
    damaged = {}
    for tree, owner in owners.items():
        try:
            files = store.content.manifest(tree)
        except DamagedContent:
            damaged[tree] = owner
            continue
        for path, digest in files.items():
            if not is_intact(digest):
                damaged.setdefault(digest, f"{owner} ({path})")
    return damaged


def restore(store: Store, damaged: Collection[str], trees: Iterable[Tree]) -> None:
    """Stores each of the trees that has some of the damaged files."""
    for tree in trees:
        if any(digest in damaged for digest in tree.blobs):
            store.add_tree(tree)
