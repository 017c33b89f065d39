"""What `page/settle.js` reports of a document or a worker. The page may have tampered with it."""

import math
from base64 import b64decode
from dataclasses import dataclass, field
from typing import Any, Self
from urllib.parse import urlsplit

from judgefarm_kit.browser.worlds import broken_clock
from judgefarm_kit.messages import End


@dataclass(frozen=True)
class Handshake:
    """A page's wish to open a WebSocket."""

    url: str
    protocols: str


@dataclass(frozen=True)
class PageState:
    now: int
    due: float = math.inf
    is_interrupted: bool = True
    has_posted: bool = False
    requests: list[str] = field(default_factory=list)
    dropped: list[str] = field(default_factory=list)
    kept: list[str] = field(default_factory=list)
    """The requests that a service worker is taking its time over."""
    streams: list[str] = field(default_factory=list)
    outbox: list[tuple[str, Handshake | bytes | str | End]] = field(default_factory=list)
    expiries: list[int] = field(default_factory=list)
    downloads: int = 0
    added_at: int = 0
    """The page time at which the document last got a new node."""

    @classmethod
    def of(cls, answer: Any) -> Self:
        try:
            return cls(
                now=int(answer["now"]),
                due=math.inf if answer["due"] is None else math.ceil(answer["due"]),
                is_interrupted=bool(answer["is_interrupted"]),
                has_posted=bool(answer["has_posted"]),
                requests=list(map(str, answer["requests"])),
                dropped=list(map(str, answer["dropped"])),
                kept=list(map(str, answer["kept"])),
                streams=list(map(str, answer["streams"])),
                outbox=[(str(each["id"]), _decode(each)) for each in answer["outbox"]],
                expiries=list(map(int, answer["expiries"])),
                downloads=int(answer["downloads"]),
                added_at=int(answer["added_at"]),
            )
        except (KeyError, TypeError, ValueError) as error:
            raise broken_clock("it garbles the kit's clock") from error


def _decode(message: Any) -> Handshake | bytes | str | End:
    if "url" in message:
        handshake = Handshake(str(message["url"]), ", ".join(message["protocols"]))
        text = handshake.url + handshake.protocols
        if not (text.isascii() and text.isprintable() and urlsplit(handshake.url).hostname):
            raise ValueError(text)
        return handshake
    if "code" in message:
        return End(int(message["code"]), _text(message["reason"]))
    return _text(message["text"]) if "text" in message else b64decode(message["bytes"])


def _text(value: object) -> str:
    return str(value).encode(errors="replace").decode()
