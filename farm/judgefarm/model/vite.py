"""What a Vite app's build trusts, and the `vite build` that its own script runs."""

import argparse
import re
import shlex
from collections.abc import Callable, Iterator, Mapping
from fnmatch import fnmatchcase
from posixpath import basename

from judgefarm.model.app import ADDITIONS
from judgefarm.model.errors import InputError
from judgefarm.model.package import read_package
from judgefarm.model.record import Record
from judgefarm.model.tree import Tree

# A build looks for these by name, beside any file or in its root.
BUILD_FILES = (
    *(f"{tool}.config.*" for tool in ("vite", "postcss", "tailwind", "svelte", "babel", "uno*")),
    *(".postcssrc*", ".babelrc*", ".swcrc", ".browserslistrc", "tsconfig*.json", "jsconfig.json"),
    *(".env", ".env.*", ".gitignore"),
)
TOP_FILES = ("*.config.*", ".*rc", ".*rc.*", "browserslist", "package.json")
SCRIPT = re.compile(r"\.[cm]?[jt]sx?$")
# They check the source or clear the output, and leave nothing that the build reads.
WITHOUT_EFFECT = (
    *("tsc", "tsgo", "vue-tsc", "svelte-check", "vitest", "rimraf", "rm", "echo"),
    *("eslint", "oxlint", "biome", "prettier", "stylelint"),
)
MANAGERS = ("npm", "pnpm", "yarn")
SCRIPT_RUNNERS = ("run-p", "run-s", "npm-run-all")
LAUNCHERS = ("cross-env", "npx", "env")
MAX_SCRIPT_DEPTH = 10


class ViteBuild(Record):
    """One call of `vite build`."""

    env: dict[str, str] = {}
    arguments: tuple[str, ...] = ()
    root: str | None = None
    config: str | None = None
    mode: str | None = None
    base: str | None = None


def is_found_by_name(path: str) -> bool:
    """Whether a tool would take a file at this path for its configuration."""
    name = basename(path)
    patterns = (*BUILD_FILES, *TOP_FILES) if name == path else BUILD_FILES
    return any(fnmatchcase(name, pattern) for pattern in patterns)


def fixed_by(configuration: Tree) -> Callable[[str], bool]:
    """Returns a test of whether a build takes a path from its configuration, or not at all."""
    stems = {_stem(path) for path in configuration.files if SCRIPT.search(path)}
    # An import without a suffix must not come to mean a candidate's script.
    return lambda path: (
        path in configuration.files
        or is_found_by_name(path)
        or (bool(SCRIPT.search(path)) and _stem(path) in stems)
    )


def _stem(script: str) -> str:
    return SCRIPT.sub("", script).removesuffix("/index")


def tree_to_build(workspace: Tree, configuration: Tree) -> Tree:
    """Returns a workspace with the task's configuration in place of any of its own."""
    trusted = configuration.only(p for p in configuration.files if not p.startswith(ADDITIONS))
    return workspace.changed(trusted, filter(fixed_by(configuration), workspace.files))


def own_build(files: Tree) -> ViteBuild:
    """Returns the call in the script `build`. Raises `InputError` if the script does more."""
    scripts = read_package(files).scripts
    if "build" not in scripts:
        return ViteBuild()
    builds = []
    for env, words in _commands("build", scripts, 0):
        if words[:2] == ["vite", "build"]:
            builds.append(_parse(env, words[2:]))
        elif words[0] not in WITHOUT_EFFECT:
            raise InputError(f"its script `build` runs `{shlex.join(words)}`")
    if len(builds) != 1:
        raise InputError(f"its script `build` runs `vite build` {len(builds)} times, and not once")
    return builds[0]


def _commands(
    name: str, scripts: Mapping[str, str], depth: int
) -> Iterator[tuple[dict[str, str], list[str]]]:
    """Yields the variables and words of each command that a script runs, through other scripts."""
    if depth > MAX_SCRIPT_DEPTH:
        raise InputError(f"its script `{name}` calls itself")
    lines = (scripts.get(each, "") for each in (f"pre{name}", name, f"post{name}"))
    for command in filter(str.strip, re.split("&&|;", ";".join(lines))):
        env, words = _split(command)
        if not (called := _scripts_called(words, scripts)):
            yield env, words
        for each in called:
            yield from ((env | own, rest) for own, rest in _commands(each, scripts, depth + 1))


def _split(command: str) -> tuple[dict[str, str], list[str]]:
    env: dict[str, str] = {}
    try:
        words = shlex.split(command)
    except ValueError:
        words = []
    while words and (words[0] in LAUNCHERS or re.match(r"\w+=", words[0])):
        name, is_variable, value = words.pop(0).partition("=")
        env |= {name: value} if is_variable else {}
    if not words or re.search("[$`|<>&]", command):
        raise InputError(f"its script `build` runs `{command.strip()}`, which needs a shell")
    return env, words


def _scripts_called(words: list[str], scripts: Mapping[str, str]) -> list[str]:
    program, *rest = words
    if program in SCRIPT_RUNNERS:
        patterns = [word.split()[0] for word in rest if word.strip() and word[0] != "-"]
        return [name for each in patterns for name in scripts if fnmatchcase(name, each)]
    names = rest[1:] if rest[:1] == ["run"] else rest
    return names if program in MANAGERS and len(names) == 1 and names[0] in scripts else []


def _parse(env: dict[str, str], arguments: list[str]) -> ViteBuild:
    parser = argparse.ArgumentParser(add_help=False, allow_abbrev=False)
    parser.add_argument("root", nargs="?")
    for flags in (("--config", "-c"), ("--mode", "-m"), ("--base",)):
        parser.add_argument(*flags, nargs="?")
    # These say where the output goes, or what is written beside it.
    without_effect = ("--outDir", "--emptyOutDir", "--sourcemap", "--manifest", "--logLevel", "-l")
    parser.add_argument(*without_effect, nargs="?", dest="other")
    options, unknown = parser.parse_known_args(arguments)
    if unknown:
        raise InputError(f"its script `build` gives Vite the option `{unknown[0]}`")
    del options.other
    return ViteBuild(env=env, arguments=tuple(arguments), **vars(options))
