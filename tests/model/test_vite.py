"""Reading an app's script `build`."""

import json
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from judgefarm import InputError
from judgefarm.model.tree import Tree
from judgefarm.model.vite import own_build


def build_of(**scripts):
    return own_build(Tree({"package.json": json.dumps({"scripts": scripts}).encode()}))


@pytest.mark.parametrize(
    ("scripts", "wanted"),
    [
        ({}, {}),
        ({"build": "tsc -b && vite build --emptyOutDir"}, {}),
        (
            {"build": "A=1 npx vite build src --base=/x/ -m qa"},
            {"env": {"A": "1"}, "root": "src", "base": "/x/", "mode": "qa"},
        ),
        (
            {
                "build": 'run-p check "only {@}" --',
                "check": "vue-tsc",
                "only": "vite build -c a.js",
            },
            {"config": "a.js"},
        ),
        (
            {
                "prebuild": "rimraf dist",
                "build": "cross-env B='x y' yarn site",
                "site": "vite build",
            },
            {"env": {"B": "x y"}},
        ),
    ],
)
def test_usual_scripts(scripts, wanted):
    assert build_of(**scripts).model_dump(exclude_defaults=True, exclude={"arguments"}) == wanted


@pytest.mark.parametrize(
    ("scripts", "named"),
    [
        ({"build": "vite build", "postbuild": "cp a dist"}, "cp a dist"),
        ({"build": "V=$(date) vite build"}, "needs a shell"),
        ({"build": "vite build && vite build -c worker.js"}, "2 times"),
        ({"build": "npm run build"}, "calls itself"),
        ({"build": "vite build --minify false"}, "--minify"),
    ],
)
def test_a_script_that_does_more_is_refused(scripts, named):
    with pytest.raises(InputError, match=named):
        build_of(**scripts)


WORDS = [
    "vite build",
    "&&",
    ";",
    "'",
    "A=",
    "npm run",
    "x",
    "run-p",
    "*",
    "-c",
    "--base",
    "--",
    '""',
]


@given(st.lists(st.sampled_from(WORDS)), st.lists(st.sampled_from(WORDS)))
def test_any_script_is_read_or_refused(build, other):
    with suppress(InputError):
        assert "&&" not in build_of(build=" ".join(build), x=" ".join(other)).arguments
