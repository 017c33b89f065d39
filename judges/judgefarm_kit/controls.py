"""Finding things on a page by role, label and text, and reading them."""

from __future__ import annotations

import json
import re
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from judgefarm_kit.browser.connection import ProtocolError
from judgefarm_kit.browser.window import Window
from judgefarm_kit.browser.worlds import Frame, ScriptError
from judgefarm_kit.unmet import NotYet

Name = str | re.Pattern[str]
Query = tuple[object, ...]
"""A step of `look/find.js`, the query that it starts from, and its arguments."""

MAX_NAMES_LISTED = 12
PATTERN_FLAGS = {re.IGNORECASE: "i", re.MULTILINE: "m", re.DOTALL: "s"}
VALUE = """e => e.matches("input, textarea") ? e.value
  : e.matches("select") ? e.selectedOptions[0]?.label ?? "" : e.innerText"""
# Without this, a global of the page's would quietly read as `undefined`.
GLOBALS_READ = re.compile(r"(?<![\w.])(?:window|globalThis)\??\.([A-Za-z_$][\w$]*+)(?!\s*=[^=])")
PAGE_STATUS = "performance.getEntriesByType('navigation')[0]?.responseStatus"


@dataclass(frozen=True)
class Box:
    """A rectangle in CSS pixels, from the top left corner of the viewport."""

    left: float
    top: float
    width: float
    height: float

    @property
    def right(self) -> float:
        return self.left + self.width

    @property
    def bottom(self) -> float:
        return self.top + self.height


def _pattern_of(name: Name) -> re.Pattern[str]:
    """Returns a pattern for a whole name, in any letter case, with or without a closing mark."""
    if not isinstance(name, str):
        return name
    words = r"\s+".join(re.sub(r"[\\^$.*+?()[\]{}|/]", r"\\\g<0>", w) for w in name.split())
    return re.compile(rf"^\s*{words}\s*[:*…]?\s*$", re.IGNORECASE)


def _named(kind: str, name: Name | None) -> str:
    if name is None:
        return kind
    return f'{kind} "{name}"' if isinstance(name, str) else f"{kind} /{name.pattern}/"


def _to_json(value: object) -> str:
    def pattern(value: object) -> dict[str, str]:
        if not isinstance(value, re.Pattern):
            raise TypeError(f"{value!r} cannot be sent to the page")
        flags = (letter for flag, letter in PATTERN_FLAGS.items() if value.flags & flag)
        return {"source": value.pattern, "flags": "".join(flags)}

    return json.dumps(value, default=pattern)


class Scope:
    """A page or a part of one, in which controls are found.

    Finding is lazy: a control is looked up anew each time it is used.
    """

    _window: Window

    def _inside(self, description: str, step: str, *arguments: object) -> Control:
        raise NotImplementedError

    def role(self, role: str, name: Name | None = None) -> Control:
        """Finds controls by ARIA role and accessible name."""
        pattern = None if name is None else _pattern_of(name)
        return self._inside(_named(role, name), "role", role.lower(), pattern)

    def button(self, name: Name | None = None) -> Control:
        return self.role("button", name)

    def link(self, name: Name | None = None) -> Control:
        return self.role("link", name)

    def checkbox(self, name: Name | None = None) -> Control:
        return self.role("checkbox", name)

    def heading(self, name: Name | None = None) -> Control:
        return self.role("heading", name)

    def dialog(self, name: Name | None = None) -> Control:
        return self.role("dialog", name).or_(self.role("alertdialog", name))

    def field(self, label: Name) -> Control:
        """Finds anything that takes input, by its label or placeholder."""
        return self._inside(_named("field", label), "field", _pattern_of(label))

    def labelled(self, label: Name) -> Control:
        """Finds any element with this label, whatever its role."""
        return self._inside(_named("label", label), "labelled", _pattern_of(label))

    def text(self, text: Name) -> Control:
        """Finds the smallest elements that contain this text, in any letter case."""
        return self._inside(_named("text", text), "text", text)

    def item(self, text: Name) -> Control:
        """Finds the list item, table row or article that shows this text."""
        found = self._inside(_named("item", text), "text", text)
        return found._then(str(found), "item")

    def element(self, tag: str) -> Control:
        """Finds elements by tag name, for what has neither role nor text, such as a `canvas`."""
        if not re.fullmatch(r"[a-z][a-z0-9-]*", tag):
            raise ValueError(f"{tag!r} is not a tag name; the kit takes no CSS selectors")
        return self._inside(f"<{tag}>", "tag", tag)

    def focused_control(self) -> Control:
        """Finds whatever has the keyboard's focus, such as a field that has no name."""
        return self._inside("the focused control", "focus")

    def frame(self, title: Name | None = None) -> Control:
        """Finds the document inside a frame."""
        host = self._inside(_named("frame", title), "frame", _pattern_of(title) if title else None)
        return Control(self._window, str(host), ("tag", None, "body"), host=host)


class Control(Scope):
    """Zero or more elements. Readings count only those that are shown to a person."""

    def __init__(
        self,
        window: Window,
        description: str,
        query: Query,
        *,
        host: Control | None = None,
        parent: Control | None = None,
    ) -> None:
        self._window = window
        self._description = description
        self._query = query
        self._host = host
        self._parent = parent

    def __repr__(self) -> str:
        return self._description

    def __bool__(self) -> bool:
        raise TypeError(f"{self} is neither true nor false; ask .shown() or .count()")

    # Narrowing and widening

    def or_(self, other: Control) -> Control:
        """Matches either of two controls, where the ticket leaves the choice open."""
        return self._then(f"{self} or {other}", "or", other._query)

    def containing(self, text: Name) -> Control:
        """Keeps only the elements that hold this text."""
        return self._then(f"{self} with {_named('text', text)}", "containing", text)

    def outside(self, *roles: str) -> Control:
        """Keeps only the elements outside any with one of these roles, such as `status`."""
        if not roles or not all(map(str.isalpha, roles)):
            raise ValueError(f"outside() takes the names of ARIA roles, and got {roles}")
        return self._then(f"{self} outside any {' or '.join(roles)}", "outside", roles)

    def nth(self, index: int) -> Control:
        """Picks one of the shown elements by position: 0 is the first, and -1 the last."""
        place = f"no. {index + 1}" if index >= 0 else f"no. {-index} from the end"
        return self._then(f"{self} {place}", "nth", index)

    def closest(self, role: str) -> Control:
        """Finds the nearest ancestor of each element that has this role."""
        return self._then(f"the {role} around {self}", "closest", role)

    def around(self, other: Control | None = None) -> Control:
        """Finds each element's nearest ancestor that also shows `other`, or else its parent."""
        if other is None:
            return self._then(f"what is around {self}", "around", None)
        return self._then(f"what is around {self} and {other}", "around", other._query)

    def all(self) -> list[Control]:
        """Returns a control for each element that is shown, in document order."""
        shown = self._look("all => all.map(isShown)") or []
        return [self._at(index) for index, is_shown in enumerate(shown) if is_shown]

    # Readings

    def count(self) -> int:
        return len(self._read_all("e => 0"))

    def shown(self) -> bool:
        """Whether one is on the page: in view, or brought there by scrolling. It may be covered."""
        return self.count() > 0

    def contents(self) -> list[str]:
        """Returns the text of each element."""
        return self._read_all("wordsOf")

    def content(self) -> str:
        """Returns the first element's text. Like all readings below, it fails if none is shown."""
        return str(self._read_first("wordsOf"))

    def value(self) -> str:
        """Returns what a field displays. For a select, that is the chosen option's text."""
        return str(self._read_first(VALUE))

    def checked(self) -> bool:
        script = "e => e.checked ?? (e.ariaChecked ?? e.ariaPressed) === 'true'"
        return bool(self._read_first(script))

    def enabled(self) -> bool:
        return not self._read_first("isDisabled")

    def focused(self) -> bool:
        """Whether the keyboard's focus is on one of them, or inside one."""
        return any(self._read_all("e => e.matches(':focus-within')"))

    def box(self) -> Box:
        script = "e => (r => [r.x, r.y, r.width, r.height])(e.getBoundingClientRect())"
        return Box(*self._read_first(script))

    def style(self, name: str) -> str:
        """Returns a computed CSS property, such as `background-color`."""
        return str(self._read_first("(e, name) => css(e).getPropertyValue(name)", name))

    def attribute(self, name: str) -> str | None:
        value = self._read_first("(e, name) => e.getAttribute(name)", name)
        return None if value is None else str(value)

    def read(self, function: str, argument: object = None) -> Any:
        """Calls a JavaScript function with the element. Use it to look, never to act.

        It sees the DOM as it is, and none of the page's own variables.
        """
        globals_read = "".join(f"{name}, " for name in GLOBALS_READ.findall(function))
        try:
            return self._read_first(f"{globals_read}{function}", argument)
        except ScriptError as error:
            if error.kind != "ReferenceError":
                raise
            raise NameError(
                f"{error}. read() runs apart from the page's scripts and cannot see their "
                "globals; read the DOM, or ask the mock API."
            ) from error

    def _read_first(self, function: str, argument: object = None) -> Any:
        first = "all.values().filter(isShown).take(1).toArray()"
        values = self._look(f"(all, x) => {first}.map(e => ({function})(e, x))", argument)
        if not values:
            raise NotYet(f"{self} to be shown", self._absence())
        return values[0]

    def _read_all(self, function: str) -> list[Any]:
        return self._look(f"all => all.filter(isShown).map(e => ({function})(e))") or []

    def _look(self, script: str, argument: object = None) -> Any:
        """Calls a function with all matching elements. Returns None without a document of ours."""
        with suppress(ProtocolError):
            if frame := self._frame():
                return frame.look(
                    f"({script})(find({_to_json(self._query)}), {_to_json(argument)})"
                )
        return None

    def _frame(self) -> Frame | None:
        tab = self._window.current
        if self._host is None:
            return None if tab.url.startswith("chrome-error:") else tab.main_frame
        if not (outer := self._host._frame()) or not outer.isolated_world:
            return None
        first = f"answers.clear(), find({_to_json(self._host._query)}).find(isShown)"
        if not (handle := outer.isolated_world.evaluate(first, by_value=False).get("objectId")):
            return None
        node = tab.session.send("DOM.describeNode", objectId=handle)["node"]
        return tab.frames.get(node.get("frameId"))

    def _absence(self) -> str:
        """Returns why nothing is shown, for a failure's message."""
        script = f"(all, query) => [all.length, namesInstead(query), {PAGE_STATUS}]"
        hidden, names, status = self._look(script, self._query) or (0, [], 0)
        if hidden:
            return "it is in the document, but hidden, transparent or cut off"
        clues = ["there is none"]
        if names:
            listed = [f'"{name}"' if name else "one without a name" for name in names]
            more = ", …" if len(names) > MAX_NAMES_LISTED else ""
            clues.append(f"there are only {', '.join(listed[:MAX_NAMES_LISTED])}{more}")
        if status and status >= 400:
            clues.append(f"the page came with status {status}")
        if errors := self._window.console.errors:
            clues.append(f"the page threw: {errors[-1]}")
        return "; ".join(clues)

    def _at(self, index: int) -> Control:
        """Picks an element by its position among all that match, shown or not."""
        return self._then(f"{self} no. {index + 1}", "at", index)

    def _then(self, description: str, step: str, *arguments: object) -> Control:
        query = (step, self._query, *arguments)
        return Control(self._window, description, query, host=self._host, parent=self._parent)

    def _inside(self, description: str, step: str, *arguments: object) -> Control:
        query = (step, self._query, *arguments)
        return Control(
            self._window, f"{description} in {self}", query, host=self._host, parent=self
        )
