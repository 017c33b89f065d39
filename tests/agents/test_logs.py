"""The readers of logs, on made-up rows. test_agents.py gives them real ones."""

import json
from base64 import b64encode
from types import SimpleNamespace

from hypothesis import given
from hypothesis import strategies as st

from judgefarm.agents.agent import Access
from judgefarm.agents.claude import ClaudeCode
from judgefarm.agents.codex import Codex
from judgefarm.model.experiment import AgentTable
from judgefarm.model.tree import Tree
from judgefarm.sandbox.secrets import Secrets

SANDBOX = SimpleNamespace(root="", spec=SimpleNamespace(agent=""), env_with=lambda *_: {"PATH": ""})
COUNTS = st.tuples(*[st.integers(0, 10**6)] * 4)
ROUNDS = st.lists(st.lists(COUNTS, min_size=1, max_size=4), min_size=1, max_size=3)


def at(second):
    return {"timestamp": f"2026-01-01T00:00:{second:02}.000Z"}


def codex_round(number, usages):
    yield {"type": "event_msg", "payload": {"type": "task_started"}, **at(0)}
    for fresh, cached, written, output in usages:
        usage = {
            "input_tokens": fresh + cached + written,
            "cached_input_tokens": cached,
            "cache_write_input_tokens": written,
            "output_tokens": output,
        }
        yield {"type": "token_usage_record", "payload": {"usage": usage}}
        yield {"type": "event_msg", "payload": {"type": "token_count", "info": usage}}
    yield {"type": "event_msg", "payload": {"type": "task_complete"}, **at(7)}


def claude_round(number, usages):
    yield {"type": "user", "turnPosition": {}, "message": {"content": "é\u2028"}, **at(0)}
    for step, (fresh, cached, written, output) in enumerate(usages):
        usage = {
            "input_tokens": fresh,
            "cache_read_input_tokens": cached,
            "cache_creation_input_tokens": written,
        }
        for so_far in (1, output):
            message = {"id": f"{number}-{step}", "usage": usage | {"output_tokens": so_far}}
            yield {"type": "assistant", "message": message, **at(7)}
    yield {
        "type": "assistant",
        "message": {"id": "error", "model": "<synthetic>", "usage": {}},
        **at(9),
    }


def read(kind, rows_of, rounds, size, finished=None):
    agent = kind(AgentTable(), (), Access(), SANDBOX)
    for agent.round, usages in enumerate(rounds):
        text = "".join(
            f"{json.dumps(row, ensure_ascii=False)}\n" for row in rows_of(agent.round, usages)
        ).encode()
        for start in range(0, len(text), size):
            agent.add_to_log("log.jsonl", text[start : start + size])
    agent.add_to_log("log.jsonl", b'{"type": "cut sh')
    return agent.measures([60] * len(rounds), len(rounds) if finished is None else finished)


@given(ROUNDS, st.integers(1, 500))
def test_the_same_usage_gives_the_same_totals_however_the_log_arrives(rounds, size):
    measures = read(Codex, codex_round, rounds, size)
    assert measures == read(ClaudeCode, claude_round, rounds, size)
    assert [turn.input_tokens for turn in measures.turns] == [
        sum(sum(u[:3]) for u in r) for r in rounds
    ]
    assert measures.output_tokens == sum(usage[3] for usages in rounds for usage in usages)
    assert (measures.model_requests, measures.duration_s) == (
        sum(map(len, rounds)),
        7 * len(rounds),
    )
    assert measures.reasoning_output_tokens is None


def test_a_round_that_was_cut_short_takes_our_own_time():
    measures = read(ClaudeCode, claude_round, [[(1, 1, 1, 1)]] * 2, 100, finished=1)
    assert [turn.duration_s for turn in measures.turns] == [7, 60]


def test_without_a_log_nothing_is_zero():
    measures = Codex(AgentTable(), (), Access(), SANDBOX).measures([3], 0)
    assert measures.model_dump(exclude_none=True) == {
        "duration_s": 3,
        "turns": ({"duration_s": 3},),
    }


@given(
    st.text(st.characters(codec="utf-8", exclude_characters="[]"), min_size=12), st.text("ab \n")
)
def test_a_secret_is_removed_as_it_is_in_json_and_in_base64(secret, around):
    secrets = Secrets([])
    secrets.add(secret)
    for form in (secret, json.dumps(secret)[1:-1], b64encode(f"{secret}\n".encode()).decode()):
        assert form not in secrets.redact_text(f"{around}{form}{around}")


def test_a_word_that_the_app_holds_is_no_secret():
    secrets = Secrets([Tree({"a.tsx": b'<input placeholder="Name">'})])
    for word in ("placeholder", "x"):
        secrets.add(word)
    assert secrets.redact(b"placeholder x") == b"placeholder x"


def test_a_passed_variable_is_a_secret_only_by_its_name_or_look(monkeypatch):
    passed = {
        "MODE": "development",
        "MY_TOKEN": "swordfish",
        "ID": "a1" * 12,
        "PROXY": "http://me:hunter2hunter2@proxy",
    }
    for name, value in passed.items():
        monkeypatch.setenv(name, value)
    secrets = Secrets([])
    assert secrets.passed_to(AgentTable(pass_env=tuple(passed))) == passed
    assert (
        secrets.redact_text(" ".join(passed.values()))
        == "development [redacted] [redacted] http://me:[redacted]@proxy"
    )


def test_a_log_of_an_unknown_kind_gives_null():
    measures = read(Codex, codex_round, [[]], 100)
    assert (measures.model_requests, measures.input_tokens, measures.duration_s) == (None, None, 60)
