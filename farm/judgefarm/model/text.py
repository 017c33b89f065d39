"""Reads text as editors, shells and other systems save it."""

import logging
import re
import sys
from pathlib import Path

from bs4.dammit import EncodingDetector, UnicodeDammit

from judgefarm.model.errors import InputError

COLOUR = re.compile(r"\x1b\[[\d;]*m")
# Without a byte-order mark, the first of these that fits is used. Nothing is guessed.
ENCODINGS = ["utf-8", "windows-1252", "latin-1"]
INVALID_BYTE = re.compile("[\udc80-\udcff]")

# UnicodeDammit warns about an empty file.
logging.getLogger("bs4.dammit").setLevel(logging.ERROR)


def decode(content: bytes) -> str:
    """Returns the text, with LF line ends and no colour codes."""
    return _normalise(UnicodeDammit(content, user_encodings=ENCODINGS).unicode_markup or "")


def decode_lines(content: bytes) -> str:
    """Returns the text as `decode` does, except that a bad byte affects only its own line."""
    lines = _normalise(decode_exactly(content)).split("\n")
    return "\n".join(
        decode(line.encode(errors="surrogateescape")) if _is_foreign(line) else line
        for line in lines
    )


def decode_exactly(content: bytes) -> str:
    """Returns the text with its own line ends, and a surrogate for each invalid UTF-8 byte."""
    content, marked = EncodingDetector.strip_byte_order_mark(content)
    encoding = marked or "utf-8"
    return content.decode(encoding, "surrogateescape" if encoding == "utf-8" else "replace")


def read_bytes(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from error


def read_input(path: Path) -> bytes:
    """Reads a file that the user named, where `-` is standard input."""
    return sys.stdin.buffer.read() if str(path) == "-" else read_bytes(path)


def read_text(path: Path) -> str:
    return decode(read_bytes(path))


def _is_foreign(line: str) -> bool:
    """Returns whether it is not UTF-8, or starts with the byte-order mark of an appended file."""
    return not line.isascii() and (line.startswith("\ufeff") or bool(INVALID_BYTE.search(line)))


def _normalise(text: str) -> str:
    return COLOUR.sub("", text).replace("\r\n", "\n").replace("\r", "\n")
