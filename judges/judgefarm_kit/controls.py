"""Finding things on a page by role, label and text, and reading them."""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from playwright.sync_api import Frame, Locator

from judgefarm_kit.tabs import Window
from judgefarm_kit.unmet import NotYet

Name = str | re.Pattern[str]
Find = Callable[[Frame], Locator]

FIELDS = (
    "input, textarea, select, [contenteditable]:not([contenteditable=false]), [role=textbox], "
    "[role=searchbox], [role=combobox], [role=listbox], [role=spinbutton], [role=slider]"
)
ITEM = (
    "xpath=ancestor-or-self::*[self::li or self::tr or self::article"
    " or @role='listitem' or @role='row' or @role='article'][1]"
)
# The tags that have a role without saying so.
TAGS = {
    "article": "article",
    "complementary": "aside",
    "dialog": "dialog",
    "form": "form",
    "listitem": "li",
    "main": "main",
    "navigation": "nav",
    "row": "tr",
    "status": "output",
    "table": "table",
}
VALUE = """e => e.matches("input, textarea") ? e.value
  : e.matches("select") ? e.selectedOptions[0]?.label ?? "" : e.innerText"""
WORDS = "e => (e.innerText ?? e.textContent).replace(/\\s+/g, ' ').trim()"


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


def _whole(name: Name) -> re.Pattern[str]:
    """A plain name matches as a whole, in any letter case, with or without a closing mark."""
    if not isinstance(name, str):
        return name
    words = r"\s+".join(re.sub(r"[\\^$.*+?()[\]{}|/]", r"\\\g<0>", w) for w in name.split())
    return re.compile(rf"^\s*{words}\s*[:*…]?\s*$", re.IGNORECASE)


def _named(kind: str, name: Name | None) -> str:
    if name is None:
        return kind
    return f'{kind} "{name}"' if isinstance(name, str) else f"{kind} /{name.pattern}/"


class Scope:
    """A page or a part of one, in which controls are found.

    Finding is lazy: a control is looked up anew each time it is used.
    """

    _window: Window

    def _inside(self, description: str, find: Callable[[Frame | Locator], Locator]) -> Control:
        raise NotImplementedError

    def role(self, role: str, name: Name | None = None) -> Control:
        """By ARIA role and accessible name."""
        aria: Any = role
        pattern = None if name is None else _whole(name)
        return self._inside(_named(role, name), lambda root: root.get_by_role(aria, name=pattern))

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
        """Anything that takes input, by its label or placeholder."""
        pattern = _whole(label)

        def find(root: Frame | Locator) -> Locator:
            found = root.get_by_label(pattern).or_(root.get_by_placeholder(pattern))
            # A label that wraps its field also holds the field's text; the role's name does not.
            found = found.or_(root.get_by_role("combobox", name=pattern))
            found = found.or_(root.get_by_role("textbox", name=pattern))
            return found.and_(root.locator(FIELDS))

        return self._inside(_named("field", label), find)

    def labelled(self, label: Name) -> Control:
        """Any element with this label, whatever its role."""
        return self._inside(_named("label", label), lambda root: root.get_by_label(_whole(label)))

    def text(self, text: Name) -> Control:
        """The smallest elements that contain this text, in any letter case."""
        return self._inside(_named("text", text), lambda root: root.get_by_text(text))

    def item(self, text: Name) -> Control:
        """The list item, table row or article that shows this text."""
        return self._inside(_named("item", text), lambda root: root.get_by_text(text).locator(ITEM))

    def element(self, tag: str) -> Control:
        """By tag name, for what has neither role nor text, such as a `canvas`."""
        if not re.fullmatch(r"[a-z][a-z0-9-]*", tag):
            raise ValueError(f"{tag!r} is not a tag name; the kit takes no CSS selectors")
        return self._inside(f"<{tag}>", lambda root: root.locator(tag))

    def frame(self, title: Name | None = None) -> Control:
        """The document inside a frame."""
        host = self._inside(
            _named("frame", title),
            lambda root: (
                root.locator("iframe").and_(root.get_by_title(_whole(title)))
                if title
                else root.locator("iframe")
            ),
        )
        return Control(self._window, str(host), lambda frame: frame.locator("body"), host=host)


class Control(Scope):
    """Zero or more elements. Readings count only those that are shown to a person."""

    def __init__(
        self,
        window: Window,
        description: str,
        find: Find,
        *,
        host: Control | None = None,
        parent: Control | None = None,
    ) -> None:
        self._window = window
        self._description = description
        self._find = find
        self._host = host
        self._parent = parent

    def __repr__(self) -> str:
        return self._description

    def __bool__(self) -> bool:
        raise TypeError(f"{self} is neither true nor false; ask .shown() or .count()")

    def or_(self, other: Control) -> Control:
        """Either of two, where the ticket leaves the choice open."""
        return self._like(f"{self} or {other}", lambda f: self._find(f).or_(other._find(f)))

    def containing(self, text: Name) -> Control:
        """Only those that hold this text."""
        description = f"{self} with {_named('text', text)}"
        return self._like(description, lambda frame: self._find(frame).filter(has_text=text))

    def outside(self, *roles: str) -> Control:
        """Only those that lie in no element with one of these roles, such as a toast's `status`."""
        if not roles or not all(map(str.isalpha, roles)):
            raise ValueError(f"outside() takes the names of ARIA roles, and got {roles}")
        tests = [f"@role='{role}'" for role in roles]
        tests += [f"(self::{TAGS[role]} and not(@role))" for role in roles if role in TAGS]
        xpath = f"xpath=self::*[not(ancestor-or-self::*[{' or '.join(tests)}])]"
        description = f"{self} outside any {' or '.join(roles)}"
        return self._like(description, lambda frame: self._find(frame).locator(xpath))

    def all(self) -> list[Control]:
        """Each one that is shown, in document order."""
        shown = self._evaluate("all => all.map(__judgefarm.isShown)") or []
        return [self._nth(index) for index, is_shown in enumerate(shown) if is_shown]

    def count(self) -> int:
        return len(self._read_all("e => 0"))

    def shown(self) -> bool:
        """Whether one is on the page: in view, or brought there by scrolling. It may be covered."""
        return self.count() > 0

    def contents(self) -> list[str]:
        """The text of each."""
        return self._read_all(WORDS)

    def content(self) -> str:
        """The text of the first. Like all readings below, it fails if none is shown."""
        return str(self.read(WORDS))

    def value(self) -> str:
        """What a field displays; for a select, the chosen option's text."""
        return str(self.read(VALUE))

    def checked(self) -> bool:
        return bool(self.read("e => e.checked ?? (e.ariaChecked ?? e.ariaPressed) === 'true'"))

    def enabled(self) -> bool:
        return not self.read("__judgefarm.isDisabled")

    def focused(self) -> bool:
        """Whether the keyboard's focus is on one of them, or inside one."""
        return any(self._read_all("e => e.matches(':focus-within')"))

    def box(self) -> Box:
        return Box(
            *self.read("e => (r => [r.x, r.y, r.width, r.height])(e.getBoundingClientRect())")
        )

    def style(self, name: str) -> str:
        """A computed CSS property, such as `background-color`."""
        return str(self.read("(e, name) => getComputedStyle(e).getPropertyValue(name)", name))

    def attribute(self, name: str) -> str | None:
        value = self.read("(e, name) => e.getAttribute(name)", name)
        return None if value is None else str(value)

    def read(self, function: str, argument: object = None) -> Any:
        """The result of a JavaScript function of the element. Use it to look, never to act."""
        values = self._read_all(function, argument, limit=1)
        if not values:
            raise NotYet(f"{self} to be shown", self._absence())
        return values[0]

    def _read_all(self, function: str, argument: object = None, limit: int = 10**6) -> list[Any]:
        script = (
            "(all, [argument, limit]) => all.filter(__judgefarm.isShown).slice(0, limit)"
            f".map(e => ({function})(e, argument))"
        )
        return self._evaluate(script, [argument, limit]) or []

    def _evaluate(self, script: str, argument: object = None) -> Any:
        """Run a script on all matching elements. None where there is no document of ours."""
        frame = self._frame()
        if frame is None or frame.url.startswith("chrome-error:"):
            return None
        return self._find(frame).evaluate_all(script, argument)

    def _frame(self) -> Frame | None:
        page = self._window.current.page
        if self._host is None:
            return page.main_frame
        outer, hosts = self._host._frame(), self._host.all()
        return hosts[0]._find(outer).element_handle().content_frame() if outer and hosts else None

    def _absence(self) -> str:
        """Why nothing is shown, for a failure's message."""
        if self._evaluate("all => all.length"):
            return "it is in the document, but hidden, transparent or cut off"
        if self._window.errors:
            return f"there is none; the page threw: {self._window.errors[-1]}"
        return "there is none"

    def _nth(self, index: int) -> Control:
        return self._like(f"{self} no. {index + 1}", lambda frame: self._find(frame).nth(index))

    def _like(self, description: str, find: Find) -> Control:
        return Control(self._window, description, find, host=self._host, parent=self._parent)

    def _inside(self, description: str, find: Callable[[Frame | Locator], Locator]) -> Control:
        return Control(
            self._window,
            f"{description} in {self}",
            lambda frame: find(self._find(frame)),
            host=self._host,
            parent=self,
        )
