"""Tasks from a project's releases, with the real npm and a registry on loopback."""

import io
import json
import tarfile
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from judgefarm.toolchain.tarballs import integrity_of
from support import TASK, wait_until

FIXED = "packages/ink/src/dry.js"
MAP = {"sources": ["../lib/wet.ts", "<define:x>"], "sourcesContent": ["let wet;\n", ""]}
SOURCES = {"1.0.0": "bug\n1\n2\nold\n", "1.1.0": "fix\n1\n2\nanother change\n"}


def tarball(version):
    files = {
        "package.json": json.dumps({"name": "ink", "version": version}),
        "src/dry.js": SOURCES[version],
        "src/../../escape.js": "",
        "dist/ink.js": SOURCES[version],
        "dist/ink.js.map": json.dumps(MAP),
    }
    with tarfile.open(fileobj=(packed := io.BytesIO()), mode="w:gz") as archive:
        for name, text in files.items():
            member = tarfile.TarInfo(f"package/{name}")
            member.size = len(text)
            archive.addfile(member, io.BytesIO(text.encode()))
    return packed.getvalue()


TARBALLS = {version: tarball(version) for version in SOURCES}


class Registry(BaseHTTPRequestHandler):
    def do_GET(self):
        fault, home = self.server.fault, f"http://{self.headers['host']}"
        self.server.asked.append(self.path)
        tarballs = dict.fromkeys(TARBALLS, TARBALLS["1.1.0"]) if fault == "swap" else TARBALLS
        if body := tarballs.get(self.path[1:].removesuffix(".tgz")):
            sent = {"cut": body[:50], "stall": body[:50], "corrupt": body[::-1]}.get(fault, body)
        else:
            versions = {
                version: {
                    "name": "ink",
                    "version": version,
                    "dist": {"tarball": f"{home}/{version}.tgz", "integrity": integrity_of(each)},
                }
                for version, each in tarballs.items()
            }
            sent = body = json.dumps({"name": "ink", "versions": versions}).encode()
        self.send_response(200)
        self.send_header("content-length", len(body))
        self.end_headers()
        self.wfile.write(sent)
        if fault == "stall" and sent != body:
            wait_until(lambda: self.server.fault is None)

    def log_message(self, *arguments):
        pass


@pytest.fixture
def registry():
    with ThreadingHTTPServer(("127.0.0.1", 0), Registry) as server:
        server.fault, server.asked = None, []
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def cli(cli, registry):
    cli.env |= {
        "JUDGEFARM_CACHE": str(cli.folder / "cache"),
        "npm_config_registry": f"http://127.0.0.1:{registry.server_port}",
        "npm_config_fetch_retries": "0",
        "npm_config_noproxy": "127.0.0.1",
    }
    hashes = "".join(f'"{v}" = "{integrity_of(each)}"\n' for v, each in TARBALLS.items())
    cli.edit("apps/sketch/app.toml", '["src",', '["packages", "src",')
    cli.edit(
        "apps/sketch/app.toml",
        "[limits]",
        '[packages.ink]\ntake = { src = "packages/ink/src" }\nrecover = { dist = "packages/ink" }\n'
        f"[packages.ink.releases]\n{hashes}[limits]",
    )
    toml = cli.task / "task.toml"
    toml.write_text(
        toml.read_text().partition("[variants")[0]
        + '[upstream]\nproject = "Ink"\nlicence = "MIT"\npull_request = "https://example.com/1"\n'
        f'before = "1.0.0"\nafter = "1.1.0"\nfix = ["{FIXED}"]\nlines = {{ "{FIXED}" = [[1, 1]] }}\n'
    )
    for patch in cli.task.rglob("*.patch"):
        patch.unlink()
    return cli


def taken(folder):
    files = (path for path in (folder / "packages").rglob("*") if path.is_file())
    return {str(path.relative_to(folder)): path.read_text() for path in files}


def test_the_base_is_the_earlier_source_and_the_reference_adds_one_fix(cli, registry):
    cli.run("checkout", TASK, "base")
    assert taken(cli.folder / "base") == {
        FIXED: SOURCES["1.0.0"],
        "packages/ink/lib/wet.ts": "let wet;\n",
    }
    assert not list(cli.folder.rglob("escape.js"))
    cli.run("checkout", TASK, "solved", "--reference")
    assert taken(cli.folder / "solved")[FIXED] == "fix\n1\n2\nold\n"

    registry.asked.clear()
    (cli.folder / "solved" / FIXED).write_text("mine\n1\n2\nold\n")
    cli.run("new", TASK, "--variant", "mine", "solved", "--why", "Another way.")
    assert (cli.task / "variants/mine.edits").read_text() == f"file {FIXED}\n@@ 1,1\n+mine\n"
    assert not registry.asked


@pytest.mark.parametrize(
    ("fault", "message"),
    [
        ("cut", "ink@1.0.0 could not be fetched"),
        pytest.param("corrupt", "ink@1.0.0 could not be fetched", marks=pytest.mark.thorough),
        ("swap", "ink@1.0.0 is not the release that app.toml pins"),
    ],
)
def test_a_bad_download_is_an_error_and_the_next_try_works(cli, registry, fault, message):
    registry.fault = fault
    assert message in cli.run("checkout", TASK, "work", status=3).stderr
    assert not list(cli.folder.rglob("*.tgz")) and not (cli.folder / "work").exists()
    registry.fault = None
    cli.run("checkout", TASK, "work")
    assert taken(cli.folder / "work")[FIXED] == SOURCES["1.0.0"]


@pytest.mark.thorough
def test_neither_a_killed_download_nor_a_damaged_cache_spoils_the_next_try(cli, registry):
    registry.fault = "stall"
    cli.start("checkout", TASK, "work")
    wait_until(lambda: "/1.0.0.tgz" in registry.asked)
    for process in cli.processes():
        process.kill()
    registry.fault = None
    cli.run("checkout", TASK, "work")

    for cached in cli.folder.glob("cache/releases/*.tgz"):
        cached.write_bytes(TARBALLS["1.1.0"])
    assert "is damaged" in cli.run("checkout", TASK, "again").stderr
    assert taken(cli.folder / "again")[FIXED] == SOURCES["1.0.0"]


def test_nothing_is_fetched_for_tasks_that_were_not_asked_for(cli, registry):
    cli.run("tasks")
    output = cli.run("selftest", "--shard", "999/999").stderr
    assert "--suite real" in output
    assert not registry.asked


@pytest.mark.thorough
@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("[[1, 1]]", "[[2, 3]]", "lines 2 to 3 of"),
        ('"1.1.0"', '"2.0.0"', "npm view ink@2.0.0 dist.integrity"),
        ("dry.js", "dri.js", "1.1.0 has no packages/ink/src/dri.js"),
    ],
)
def test_a_fix_that_is_not_there_is_named(cli, old, new, message):
    cli.edit(f"tasks/{TASK}/task.toml", old, new)
    assert message in cli.run("checkout", TASK, "work", "--reference", status=2).stderr
