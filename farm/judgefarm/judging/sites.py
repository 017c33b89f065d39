"""Serves an app's own files from a finished bundle."""

import mimetypes
from typing import Protocol

from judgefarm.model.tree import Tree
from judgefarm_kit.messages import Reply, Request

# A new table, since the shared one takes in the machine's own /etc/mime.types.
TYPES = mimetypes.MimeTypes()
TYPES.add_type("font/woff2", ".woff2")
TYPES.add_type("image/webp", ".webp")


class Backend(Protocol):
    def serve(self, request: Request) -> Reply: ...

    def start_over(self) -> None:
        """Undoes whatever requests have changed."""


class Bundle:
    def __init__(self, tree: Tree, base: str = "/") -> None:
        self._files = tree.files
        self._base = base

    def start_over(self) -> None:
        """Does nothing, since no request changes a bundle."""

    def serve(self, request: Request) -> Reply:
        if not request.path.startswith(self._base):
            is_home = request.path in ("/", "/index.html", self._base[:-1])
            return Reply(302, [("location", self._base)]) if is_home else Reply(404)
        path = request.path.removeprefix(self._base)
        accept = request.headers.get("accept", "*/*")
        if request.method not in ("GET", "HEAD"):
            return Reply(404)
        # As in `vite preview`, any other address that may be a page gets the app.
        fallbacks = (f"{path}index.html", f"{path}.html", "index.html")
        names = (path, *fallbacks) if "text/html" in accept or "*/*" in accept else (path,)
        if not (name := next((name for name in names if name in self._files), None)):
            return Reply(404)
        kind = TYPES.guess_type(name)[0] or "application/octet-stream"
        caching = "no-store" if kind == "text/html" else "max-age=3600"
        return Reply(200, [("content-type", kind), ("cache-control", caching)], self._files[name])
