"""Getting a browser, with a local mirror in place of Playwright's download host."""

import io
import os
import shutil
import socket
import sys
import threading
import zipfile
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from judgefarm import SetupError
from judgefarm.toolchain import packages
from judgefarm.toolchain.browser import find_browser
from judgefarm.toolchain.cache import cache_folder
from support import TASK

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the mirror holds a Linux build")


@pytest.fixture
def fresh_machine(cli):
    """An empty cache of browsers, and none chosen."""
    cache = cli.folder / "cache"
    cache.mkdir()
    (cache / "dependencies").symlink_to(cache_folder("dependencies"))
    for name in ("CHROME_PATH", "PLAYWRIGHT_BROWSERS_PATH"):
        cli.env.pop(name, None)
    cli.env["JUDGEFARM_CACHE"] = str(cache)
    return cli


@pytest.fixture
def mirror():
    """Serves an archive that is laid out like Chrome for Testing, and starts the real browser."""
    script, requests = f'#!/bin/sh\nexec {find_browser().path} "$@"\n', []

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            requests.append(self.path)
            folder = self.path.rpartition("/")[2].removesuffix(".zip")
            archive = io.BytesIO()
            with zipfile.ZipFile(archive, "w") as files:
                files.writestr(
                    "ffmpeg-linux" if "ffmpeg" in folder else f"{folder}/chrome-headless-shell",
                    script,
                )
            self.send_response(200)
            self.send_header("content-length", len(archive.getvalue()))
            self.end_headers()
            self.wfile.write(archive.getvalue())

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield {"PLAYWRIGHT_DOWNLOAD_HOST": f"http://127.0.0.1:{server.server_port}"}, requests
        server.shutdown()


@pytest.mark.thorough
def test_the_pinned_browser_is_downloaded_once_and_used(fresh_machine, mirror):
    env, requests = mirror
    done = fresh_machine.run("selftest", TASK, env=env)
    assert "Downloading Chrome for Testing 161" in done.stderr and "since" not in done.stderr
    assert (
        "cache/browsers/chromium_headless_shell-"
        in fresh_machine.run("doctor", "--fix", env=env).stdout
    )
    assert (
        len([path for path in requests if "161.0.8219.4" in path and "headless-shell" in path]) == 1
    )


@pytest.mark.skipif(not shutil.which("chromium"), reason="no Chromium is installed")
def test_a_silent_mirror_falls_back_says_so_and_is_not_asked_again(fresh_machine):
    with socket.create_server(("127.0.0.1", 0)) as silent:
        env = {"PLAYWRIGHT_DOWNLOAD_HOST": f"http://127.0.0.1:{silent.getsockname()[1]}"}
        for _ in range(2):
            stderr = fresh_machine.run(
                "judge", TASK, "-", stdin=b"no diff", env=env, status=1
            ).stderr
            assert "Using Chromium" in stderr and "could not be downloaded (timed out)" in stderr
        silent.setblocking(False)
        silent.accept()[0].close()
        with pytest.raises(BlockingIOError):
            silent.accept()


def test_with_no_browser_at_all_doctor_prints_the_command(fresh_machine):
    programs = fresh_machine.folder / "bin"
    programs.mkdir()
    (programs / "git").symlink_to(shutil.which("git"))
    (programs / "apt-get").symlink_to(shutil.which("false"))
    report = fresh_machine.json("doctor", env={"PATH": str(programs)}, status=3)
    (broken,) = (check for check in report["checks"] if not check["ok"])
    assert "apt-get install -y --no-install-recommends chromium-headless-shell" in broken["detail"]


def test_system_packages_are_installed_only_as_root(monkeypatch, tmp_path):
    command = [["touch", str(tmp_path / "installed")]]
    monkeypatch.setattr(os, "geteuid", lambda: 1000)
    with pytest.raises(SetupError, match="sudo touch"):
        packages.run_or_advise(command, "Missing.", run=True)
    assert not (tmp_path / "installed").exists()
    monkeypatch.setattr(os, "geteuid", lambda: 0)
    packages.run_or_advise(command, "Missing.", run=True)
    assert (tmp_path / "installed").exists()


def test_ubuntu_is_not_told_to_install_debians_chromium(monkeypatch):
    monkeypatch.setattr("platform.freedesktop_os_release", lambda: {"ID": "ubuntu"})
    monkeypatch.setattr("shutil.which", lambda name: name == "apt-get")
    with pytest.raises(SetupError, match="only as a snap"):
        packages.install("Chromium's headless shell", "Missing.", run=False)
