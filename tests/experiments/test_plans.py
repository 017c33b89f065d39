"""Experiment files, and what `--dry-run` makes of them."""

import os
import tarfile
from collections import Counter
from io import BytesIO

import pytest
from hypothesis import given
from hypothesis import strategies as st

from judgefarm.agents.prompts import CHECK_YOUR_WORK
from judgefarm.catalog.catalog import Catalog
from judgefarm.experiments.plan import read_plan
from judgefarm.model.errors import InputError
from pairing import AGENTS, KEY, PRICES, experiment
from support import ROOT, SAMPLE

CATALOG = Catalog([SAMPLE])
TWO = {"old": {"tool": "playwright"}, "new": {"tool": "chrome-devtools"}}


def plan_of(folder, arms=TWO, **fields):
    file = experiment(folder, arms, **{"agent": AGENTS["codex"]} | fields)
    return read_plan(file, CATALOG, folder / ".judgefarm", scripted=False)


def with_tool(tool):
    return {"arms": TWO | {"new": {"tool": tool}}}


@pytest.mark.parametrize(
    ("fields", "words"),
    [
        ({"repeat": 2}, "unknown field `repeat`. Did you mean 'repeats'"),
        ({"limits": {"run_second": 1}}, "Did you mean 'run_seconds'"),
        ({"prices": PRICES | {"ouptut": 1}}, "Did you mean 'output'"),
        (with_tool({"command": ["x"], "open": {"nam": "x"}}), "Did you mean 'name'"),
        ({"format": 2}, "needs a newer judgefarm"),
        ({"tasks": None}, "needs `tasks`"),
        ({"tasks": ["asignee"]}, "Did you mean 'assignee'"),
        ({"repeats": 0}, "`repeats`"),
        ({"baseline": "odl"}, "`baseline`: there is no arm 'odl'"),
        ({"arms": {"old": {}}}, "two or more"),
        ({"arms": TWO | {"a>b": {}}}, "a>b"),
        ({"agent": {}}, "needs `cli`"),
        ({"agent": {"cli": "codex"}}, "needs a `model`"),
        ({"agent": AGENTS["codex"] | {"base_url": "localhost:1"}}, "starts with http"),
        ({"limits": {"total_spend": 5}}, "a limit on spend needs them"),
        ({"prices": PRICES | {"model": "other"}}, "none for the model of the arm 'old'"),
        ({"prices": [PRICES, PRICES]}, "two for one model"),
        (with_tool("playwrite"), "Did you mean 'playwright'"),
        (with_tool({"title": "Mine"}), "needs a `preset`, a `command` or a `url`"),
        (with_tool({"command": "node tool.js"}), "should be a list"),
        (with_tool({"command": ["node", "./gone.js"]}), "./gone.js is no file"),
        (with_tool({"command": ["x"], "files": "gone"}), "`files`: there is no"),
        (with_tool({"command": ["x"], "package": "../tool"}), "goes into `files`"),
        (with_tool({"command": ["x"], "files": str(SAMPLE)}), "which the agent could then read"),
    ],
)
def test_a_mistake_is_named(tmp_path, fields, words):
    with pytest.raises(InputError, match=r"trial\.toml") as raised:
        plan_of(tmp_path, **fields)
    assert words in str(raised.value)


def test_a_key_in_the_wrong_field_is_not_printed(tmp_path):
    with pytest.raises(InputError, match="key_env") as raised:
        plan_of(tmp_path, agent=AGENTS["codex"] | {"key_env": KEY})
    assert KEY not in str(raised.value)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_from_windows_is_the_same_experiment(tmp_path, encoding):
    clean = plan_of(tmp_path).design
    file = tmp_path / "trial.toml"
    file.write_text(file.read_text(), encoding=encoding, newline="\r\n")
    assert read_plan(file, CATALOG, tmp_path, scripted=False).design == clean


@given(tasks=st.integers(1, 6), repeats=st.integers(1, 6), arms=st.integers(2, 3))
def test_repeats_come_round_by_round_and_the_first_arm_alternates(
    tmp_path_factory, tasks, repeats, arms
):
    ids = CATALOG.task_ids[:tasks]
    tables = {f"arm{number}": {} for number in range(arms)}
    pairs = list(
        plan_of(tmp_path_factory.mktemp("plan"), tables, tasks=ids, repeats=repeats).schedule
    )
    assert [(p.rep, p.task.id) for p in pairs] == [
        (r + 1, id) for r in range(repeats) for id in ids
    ]
    assert all(sorted(pair.order.split(">")) == list(tables) for pair in pairs)
    for chosen in ([p for p in pairs if p.rep == 1], [p for p in pairs if p.task.id == ids[-1]]):
        firsts = Counter(pair.arms[0].name for pair in chosen)
        assert max(firsts.values()) - min(firsts[arm] for arm in tables) <= 1


def test_an_arm_s_identity_follows_its_settings_and_its_files(tmp_path):
    (build := tmp_path / "dist").mkdir()
    (build / "cli.js").write_text("import './lib.js'")
    (build / "lib.js").write_text("// one")
    tool = {"command": ["node", "dist/cli.js"], "files": "."}

    def identity(tool=tool, **fields):
        return plan_of(tmp_path, **with_tool(tool), **fields).arms[1].identity

    first = identity()
    os.utime(build / "lib.js", (0, 0))
    (tmp_path / ".judgefarm").mkdir()
    (tmp_path / ".judgefarm/store.db").touch()
    assert identity(repeats=5, prices=PRICES, limits={"run_seconds": 9}) == first
    others = [
        identity(tool | {"args": ["--fast"]}),
        identity(tool | {"env": {"MODE": "1"}}),
        identity(agent=AGENTS["codex"] | {"effort": "high"}),
        identity(agent=AGENTS["codex"] | {"version": "0.1.0"}),
        identity(place="container"),
    ]
    (build / "lib.js").write_text("// two")
    assert len({first, identity(), *others}) == 7


def test_a_local_build_is_copied_with_its_modes_links_and_dependencies(tmp_path):
    for name in ("tool/bin/serve", "tool/node_modules/dep/index.js", "tool/.git/HEAD"):
        (tmp_path / name).parent.mkdir(parents=True)
        (tmp_path / name).touch(0o755 if "bin" in name else 0o600)
    (tmp_path / "tool/latest").symlink_to("bin/serve")
    tool = with_tool({"command": ["tool/bin/serve", "mcp", "--lib=./tool/built"], "files": "tool"})
    software = plan_of(tmp_path, **tool).arms[1].tool_software
    assert software.command == ("{here}/files/bin/serve", "mcp", "--lib={here}/files/built")
    with tarfile.open(fileobj=BytesIO(software.archive)) as archive:
        assert {each.name: each.linkname or each.mode for each in archive} == {
            "files/bin/serve": 0o755,
            "files/latest": "bin/serve",
            "files/node_modules/dep/index.js": 0o644,
        }
    (tmp_path / "tool/outside").symlink_to(tmp_path / "trial.toml")
    with pytest.raises(InputError, match="which the copy would not reach"):
        plan_of(tmp_path, **tool)


def test_a_command_s_scripts_are_copied_unasked_but_not_its_logs(tmp_path):
    for name in ("tool.mjs", "settings.json", "tool.log", "package.json"):
        (tmp_path / name).touch()
    words = [
        "/usr/bin/env",
        "node",
        f"{tmp_path}/tool.mjs",
        "settings.json",
        f"--log={tmp_path}/tool.log",
    ]
    copied = plan_of(tmp_path, **with_tool({"command": words})).arms[1].tool_software.command
    assert copied == (*words[:2], "{here}/files/tool.mjs", "{here}/files/settings.json", words[4])
    built = {"command": ["./build/cli"], "files": "package.json", "install": "npm run build"}
    assert plan_of(tmp_path, **with_tool(built)).arms[1].tool_software.command == (
        "{here}/files/build/cli",
    )


def test_an_arm_changes_a_part_of_the_agent_or_all_of_it(tmp_path):
    arms = {
        "a": {},
        "b": {"agent": {"effort": "low"}},
        "c": {"agent": {"cli": "claude-code", "model": "m"}},
    }
    agents = [arm.agent for arm in plan_of(tmp_path, arms).arms]
    assert [(each.model, each.effort, each.key_env) for each in agents] == [
        ("gpt-6.1-sol", "medium", "OPENAI_API_KEY"),
        ("gpt-6.1-sol", "low", "OPENAI_API_KEY"),
        ("m", None, "ANTHROPIC_API_KEY"),
    ]


def test_a_dry_run_needs_no_key_and_its_prompts_differ_in_one_sentence(cli):
    arms = TWO | {"plain": {}}
    file = experiment(cli.folder, arms, agent=AGENTS["codex"], tasks=["assignee"], repeats=None)
    shown = cli.json("pair", file, "--dry-run", env={"OPENAI_API_KEY": ""})
    assert [pair["pair_order"] for pair in shown["schedule"]] == [
        "old>new>plain",
        "new>plain>old",
        "plain>old>new",
    ]
    rounds = list(zip(*shown["prompts"]["assignee"].values(), strict=True))
    assert len(rounds) == 3
    for prompts in rounds:
        sentences = list(zip(*(prompt.split(". ") for prompt in prompts), strict=True))
        (differing,) = [each for each in sentences if len(set(each)) > 1]
        assert "Playwright MCP" in differing[0] and "Chrome DevTools MCP" in differing[1]
        assert set(sentences[-1]) == {CHECK_YOUR_WORK}
    assert "3 of 3 pairs to run" in cli.run("pair", file, "--dry-run").stdout
    assert (
        "4 of 4 pairs"
        in cli.run("pair", file, "labels", "url-state", "--repeat", 2, "--dry-run").stdout
    )
    assert not (cli.folder / ".judgefarm").exists()
    assert "OPENAI_API_KEY" in cli.run("pair", file, env={"OPENAI_API_KEY": ""}, status=3).stderr


def test_the_manual_s_first_example_is_an_experiment(tmp_path):
    example = (
        (ROOT / "docs/guides/compare-agents.md").read_text().split("```toml\n")[1].split("```")[0]
    )
    (tmp_path / "dist").mkdir()
    for name in ("dist/cli.js", "package.json", "package-lock.json"):
        (tmp_path / name).touch()
    (file := tmp_path / "release.toml").write_text(example)
    assert len(read_plan(file, CATALOG, tmp_path / ".judgefarm", scripted=False).arms) == 3
