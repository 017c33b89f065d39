"""Works out whose tokens fill each request of one conversation, from the provider's usage."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import accumulate, pairwise
from typing import NamedTuple

from judgefarm.agents.measures import ModelRequest, ToolCall
from judgefarm.model.run import PartKind

CHARACTERS_PER_TOKEN = 4
# Providers charge for an image by its pixels, so the length of its Base64 says nothing.
IMAGE_TOKENS = 1500
IMAGES = ("image", "input_image")

Source = tuple[PartKind, str | None]
"""A part of a run, with the tool's name if it is a call."""
PROMPTS: Source = "prompts", None
MODEL: Source = "model", None


class Added(NamedTuple):
    tokens: int
    estimated: bool


@dataclass
class TokenAccount:
    added: dict[ToolCall, Added] = field(default_factory=dict)
    paid: Counter[Source] = field(default_factory=Counter)
    """Each source's tokens, counted once for every request that held them."""
    estimated: set[Source] = field(default_factory=set)


def size_of(result: object) -> int:
    """Estimates the tokens of a call's result, in any of the forms that logs give it."""
    if isinstance(result, dict):
        if result.get("type") in IMAGES:
            return IMAGE_TOKENS
        return size_of(list(result.values()))
    if isinstance(result, list):
        return sum(map(size_of, result))
    return -(-len(result) // CHARACTERS_PER_TOKEN) if isinstance(result, str) else 0


def share(amount: int, weights: Sequence[int]) -> list[int]:
    """Splits an amount by weight into whole numbers that add up to it."""
    weights = weights if any(weights) else [1] * len(weights)
    whole = sum(weights)
    marks = [0, *(amount * so_far // whole for so_far in accumulate(weights))]
    return [after - before for before, after in pairwise(marks)]


def add_conversation(
    account: TokenAccount, exchanges: Sequence[tuple[ModelRequest, Sequence[ToolCall]]]
) -> None:
    """Accounts for one agent's requests, given in order, each with the calls that it made."""
    held: Counter[Source] = Counter()
    answer = 0
    calls: Sequence[ToolCall] = ()
    before: ModelRequest | None = None
    for request, its_calls in exchanges:
        held[MODEL] += answer
        growth = (request.input or 0) - held.total()
        is_counted = before and None not in (before.input, before.output, request.input)
        # A new round's prompt arrives together with any result that the last round left unread.
        is_measured = bool(before and is_counted and growth > 0 and before.round == request.round)
        sizes = [call.size for call in calls]
        for call, tokens in zip(calls, share(growth, sizes) if is_measured else sizes, strict=True):
            is_estimate = not is_measured or len(calls) > 1
            account.added[call] = Added(tokens, is_estimate)
            held["call", call.name] += tokens
            if is_estimate:
                account.estimated.add(("call", call.name))
        if request.input is not None:
            account.estimated |= _fit(held, request.input)
            account.paid.update(held)
        before, answer, calls = request, request.output or 0, its_calls


def _fit(held: Counter[Source], size: int) -> set[Source]:
    """Makes the context add up to a request's input, and returns the sources that had to shrink.

    No log says what was dropped. Providers drop old reasoning, and a compaction drops results.
    """
    held[PROMPTS] += max(0, size - held.total())
    shrunk = set()
    for kind in ("model", "call", "prompts"):
        sources = [source for source, tokens in held.items() if source[0] == kind and tokens]
        weights = [held[source] for source in sources]
        if excess := min(held.total() - size, sum(weights)):
            held.subtract(dict(zip(sources, share(excess, weights), strict=True)))
            shrunk.update(sources)
    return shrunk
