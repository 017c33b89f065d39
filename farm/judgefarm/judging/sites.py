"""The two ways of serving an app's own files: from a finished bundle, or through a server."""

import http.client
import mimetypes
from contextlib import closing
from typing import Protocol
from urllib.parse import urlsplit

from judgefarm.model.tree import Tree
from judgefarm_kit.traffic import Reply, Request

# A new table, since the shared one takes in the machine's own /etc/mime.types.
TYPES = mimetypes.MimeTypes()
TYPES.add_type("font/woff2", ".woff2")
TYPES.add_type("image/webp", ".webp")


class Backend(Protocol):
    def serve(self, request: Request) -> Reply: ...

    def start_over(self) -> None:
        """Undoes whatever requests have changed."""


class Bundle:
    def __init__(self, tree: Tree) -> None:
        self._files = tree.files

    def start_over(self) -> None:
        """Does nothing, since no request changes a bundle."""

    def serve(self, request: Request) -> Reply:
        path = request.path.removeprefix("/")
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


def forward_request(request: Request, port: int) -> Reply:
    """Sends a request to a command app's own server, and returns its reply."""
    target = urlsplit(request.url)._replace(scheme="", netloc="").geturl()
    is_page = "text/html" in request.headers.get("accept", "")
    # A page from the cache would start at the time of its first visit.
    extra = [("cache-control", "no-store")] if is_page else []
    with closing(http.client.HTTPConnection("localhost", port)) as connection:
        connection.request(request.method, target, request.body or None, dict(request.headers))
        response = connection.getresponse()
        return Reply(response.status, [*response.getheaders(), *extra], response.read())
