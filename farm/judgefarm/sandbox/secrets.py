"""Takes keys from the user's environment, and keeps them out of all that is stored or shown."""

import json
import os
import re
from base64 import b64encode
from collections.abc import Iterable, Mapping

from judgefarm.model.errors import SetupError
from judgefarm.model.experiment import ProgramTable
from judgefarm.model.tree import Tree

HIDDEN = b"[redacted]"
SHORTEST = 8
SECRET_NAME = re.compile("KEY|TOKEN|SECRET|PASSWORD|CREDENTIAL|COOKIE", re.IGNORECASE)
LIKE_A_KEY = re.compile(r"(Bearer )?(?=.*\d)[\w+=-][\w./+=-]{23,}")
PASSWORD = re.compile(r"\w+://[^/:]*:([^/]+)@")


class Secrets:
    def __init__(self, public: Iterable[Tree]) -> None:
        """Nothing in `public` is a secret: a key such as `placeholder` must not break an app."""
        self._public = {content for tree in public for content in tree.files.values()}
        self._encodings: set[bytes] = set()

    def add(self, secret: str) -> None:
        raw = secret.encode(errors="surrogateescape")
        if len(raw) >= SHORTEST and not any(raw in content for content in self._public):
            # Base64's last characters depend on what follows, such as a line's end.
            whole_groups = b64encode(raw[: len(raw) // 3 * 3])
            self._encodings |= {raw, json.dumps(secret)[1:-1].encode(), whole_groups}

    def redact(self, content: bytes) -> bytes:
        for encoding in sorted(self._encodings, key=len, reverse=True):
            content = content.replace(encoding, HIDDEN)
        return content

    def redact_text(self, text: str) -> str:
        return self.redact(text.encode(errors="replace")).decode(errors="replace")

    def take(self, variable: str, description: str) -> str:
        self.add(key := _variable(variable, description))
        return key

    def passed_to(self, table: ProgramTable) -> dict[str, str]:
        """Returns the `pass_env` variables, and adds the table's values that look like secrets.

        A value such as `development` is no secret, and redacting it would alter the change.
        """
        passed = {name: _variable(name, "a value, as `pass_env` asks") for name in table.pass_env}
        for name, value in (table.env | passed).items():
            if SECRET_NAME.search(name) or LIKE_A_KEY.fullmatch(value):
                self.add(value)
            self.add_password(value)
        return passed

    def add_headers(self, headers: Mapping[str, str]) -> None:
        for name, value in headers.items():
            if SECRET_NAME.search(name) or name.lower() == "authorization":
                self.add(value.rpartition(" ")[2])

    def add_password(self, url: str) -> None:
        if found := PASSWORD.match(url):
            self.add(found[1])


def _variable(name: str, description: str) -> str:
    if not (value := os.environ.get(name, "").strip()):
        raise SetupError(f"Set the variable {name} to {description}.")
    return value
