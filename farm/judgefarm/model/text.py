"""Reads text as editors, shells and other systems save it."""

import logging
import re
import sys
from pathlib import Path

from bs4.dammit import EncodingDetector, UnicodeDammit

from judgefarm.model.errors import InputError

COLOUR = re.compile(r"\x1b\[[\d;]*m")
# After a byte-order mark, the first of these that fits. Nothing is guessed from the content.
ENCODINGS = ["utf-8", "windows-1252", "latin-1"]

# It warns of an empty file.
logging.getLogger("bs4.dammit").setLevel(logging.ERROR)


def decode(content: bytes) -> str:
    """Returns the text, with LF line ends and no colour codes."""
    text = UnicodeDammit(content, user_encodings=ENCODINGS).unicode_markup or ""
    return COLOUR.sub("", text).replace("\r\n", "\n").replace("\r", "\n")


def decode_exactly(content: bytes) -> str:
    """Returns the text with its own line ends, and a surrogate for each byte that is no UTF-8."""
    content, marked = EncodingDetector.strip_byte_order_mark(content)
    encoding = marked or "utf-8"
    return content.decode(encoding, "surrogateescape" if encoding == "utf-8" else "replace")


def read_bytes(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from error


def read_input(path: Path) -> bytes:
    """A file that the user named, where `-` is standard input."""
    return sys.stdin.buffer.read() if str(path) == "-" else read_bytes(path)


def read_text(path: Path) -> str:
    return decode(read_bytes(path))
