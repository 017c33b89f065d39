"""A US keyboard."""

import re
import string
import sys
from contextlib import suppress
from dataclasses import dataclass

from judgefarm_kit.browser.connection import ProtocolError, Session

IS_MAC = sys.platform == "darwin"
MODIFIERS = {"Alt": 1, "Control": 2, "Meta": 4, "Shift": 8}
# On macOS it is the system that turns a shortcut into a command, and our events go past it.
MAC_COMMANDS = {"a": "selectAll", "c": "copy", "v": "paste", "x": "cut", "z": "undo"}


@dataclass(frozen=True)
class Key:
    """A key as a `KeyboardEvent` describes it, with the text that it types."""

    key: str
    code: str
    key_code: int
    text: str = ""
    shifted: str | None = None
    location: int = 0


def _layout() -> dict[str, Key]:
    """Returns each key under its code, and under what it types."""
    printing = [
        *((f"Key{c}", ord(c), c.lower() + c) for c in string.ascii_uppercase),
        *((f"Digit{n}", 48 + n, f"{n}{sign}") for n, sign in enumerate(")!@#$%^&*(")),
        *[("Semicolon", 186, ";:"), ("Equal", 187, "=+"), ("Comma", 188, ",<")],
        *[("Minus", 189, "-_"), ("Period", 190, ".>"), ("Slash", 191, "/?")],
        *[("Backquote", 192, "`~"), ("BracketLeft", 219, "[{"), ("Backslash", 220, "\\|")],
        *[("BracketRight", 221, "]}"), ("Quote", 222, "'\""), ("Space", 32, "  ")],
    ]
    moving = "PageUp PageDown End Home ArrowLeft ArrowUp ArrowRight ArrowDown"
    silent = {"Backspace": 8, "Tab": 9, "Pause": 19, "CapsLock": 20, "Escape": 27}
    silent |= {"PrintScreen": 44, "Insert": 45, "Delete": 46, "ContextMenu": 93}
    silent |= {name: number for number, name in enumerate(moving.split(), 33)}
    silent |= {f"F{n}": 111 + n for n in range(1, 13)}
    keys = {name: Key(name, name, number) for name, number in silent.items()}
    for code, number, signs in printing:
        keys |= {each: Key(each, code, number, each) for each in signs}
        keys[code] = Key(signs[0], code, number, signs[0], shifted=signs[1])
    for name, number in {"Shift": 16, "Control": 17, "Alt": 18, "Meta": 91}.items():
        keys[name] = keys[f"{name}Left"] = Key(name, f"{name}Left", number, location=1)
        keys[f"{name}Right"] = Key(name, f"{name}Right", number, location=2)
    keys |= {f"Numpad{n}": Key(n, f"Numpad{n}", 96 + int(n), n, location=3) for n in string.digits}
    keys |= dict.fromkeys(("Enter", "\n", "\r"), Key("Enter", "Enter", 13, "\r"))
    keys["NumpadEnter"] = Key("Enter", "NumpadEnter", 13, "\r", location=3)
    return keys | dict.fromkeys(("Mod", "ControlOrMeta"), keys["Meta" if IS_MAC else "Control"])


LAYOUT = _layout()


class Keyboard:
    def __init__(self, session: Session) -> None:
        self._session = session
        self._down: set[str] = set()
        self.modifiers = 0

    def type(self, character: str) -> None:
        """Types a character. One that has no key is entered as by an input method."""
        if character in LAYOUT:
            self.press(character)
        else:
            self._send("Input.insertText", text=character)

    def press(self, chord: str) -> None:
        """Presses and releases a key, or a chord such as `Mod+Shift+z`."""
        names = re.findall(r"(\+|[^+]+)(?:\+|\Z)", chord)
        for name in names:
            self.down(name)
        for name in reversed(names):
            self.up(name)

    def down(self, name: str) -> None:
        key = self._find(name)
        is_repeat = key.code in self._down
        self._down.add(key.code)
        self.modifiers |= MODIFIERS.get(key.key, 0)
        text = "" if self.modifiers & ~MODIFIERS["Shift"] else key.text
        self._report(
            "keyDown" if text else "rawKeyDown",
            key,
            text=text,
            unmodifiedText=text,
            autoRepeat=is_repeat,
            commands=self._commands(key),
        )

    def up(self, name: str) -> None:
        key = self._find(name)
        self._down.discard(key.code)
        self.modifiers &= ~MODIFIERS.get(key.key, 0)
        self._report("keyUp", key)

    def _find(self, name: str) -> Key:
        if not (key := LAYOUT.get(name)):
            raise ValueError(f'{name!r} is not a key; name one as in "a", "Enter" or "ArrowUp"')
        return LAYOUT[key.shifted] if key.shifted and self.modifiers & MODIFIERS["Shift"] else key

    def _commands(self, key: Key) -> list[str]:
        command = MAC_COMMANDS.get(key.key.lower())
        if not (command and IS_MAC and self.modifiers & MODIFIERS["Meta"]):
            return []
        return ["redo" if command == "undo" and self.modifiers & MODIFIERS["Shift"] else command]

    def _report(self, type: str, key: Key, **more: object) -> None:
        self._send(
            "Input.dispatchKeyEvent",
            type=type,
            modifiers=self.modifiers,
            key=key.key,
            code=key.code,
            windowsVirtualKeyCode=key.key_code,
            location=key.location,
            isKeypad=key.location == 3,
            **more,
        )

    def _send(self, method: str, **params: object) -> None:
        # A key may close its own tab.
        with suppress(ProtocolError):
            self._session.send(method, **params)
