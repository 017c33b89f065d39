"""The kit's JavaScript.

`page/` runs among a page's own scripts, since it replaces their clock. What it returns is only the
page's word. `look/` runs in an isolated world, which shares the DOM and nothing else.
"""

import json
import secrets
from functools import cache
from importlib.resources import files

ISOLATED_WORLD = "judgefarm"
# A top-level `let` is no property of `window`, so a page cannot list it, and cannot guess this.
AGENT = f"_{secrets.token_hex(16)}"
PING = secrets.token_hex(16)

_METHODS = "run, catchUp, now, frame, expectScroll"
_NETWORK = ("requests", "streams", "service-workers")
_EVERYWHERE = ("builtins", "dates", "clock", "random", "work", "locks", *_NETWORK, "workers")
_DOCUMENT = (*_EVERYWHERE, "document", "animations", "cookies", "settle")
_WORKER = (*_EVERYWHERE, "worker", "settle")
_LOOK = ("tree", "clipping", "sight", "words", "roles", "names", "find", "aim", "wheel", "answer")


@cache
def _source(folder: str, names: tuple[str, ...]) -> str:
    parts = (files("judgefarm_kit") / folder / f"{name}.js" for name in names)
    return "\n".join(part.read_text("utf-8") for part in parts)


def _agent(names: tuple[str, ...], config: dict[str, object]) -> str:
    body = f'"use strict";\n{_source("page", names)}\nreturn {{ {_METHODS} }};'
    argument = json.dumps(config | {"ping": PING})
    return f"let {AGENT}; {AGENT} = ((config) => {{ {body} }})({argument});"


def document_script(*, now: int, seed: str, cookie_shift: int) -> str:
    return _agent(_DOCUMENT, {"now": now, "seed": seed, "cookieShift": cookie_shift})


def worker_script(*, now: int, seed: str) -> str:
    return _agent(_WORKER, {"now": now, "seed": seed})


def look_script() -> str:
    return "\n".join((_source("page", ("builtins", "dates")), _source("look", _LOOK)))


def load_scripts() -> None:
    """Reads all scripts now, so that a later change of their files cannot reach this process."""
    _source("page", _DOCUMENT)
    _source("page", _WORKER)
    look_script()
