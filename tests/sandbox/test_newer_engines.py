"""Engines that cannot be started here. A stand-in answers for each, and notes what it is asked."""

import os
import subprocess
from types import SimpleNamespace

import pytest

from judgefarm.model.tree import Tree
from judgefarm.sandbox.docker import DockerEngine
from judgefarm.sandbox.images import Recipe
from support import ROOT


@pytest.fixture
def asked(tmp_path, monkeypatch):
    """The file in which a rootless `docker` command leaves its last arguments."""
    (docker := tmp_path / "docker").write_text(
        f'#!/bin/sh\necho "$@" >{tmp_path}/asked\necho "[name=rootless]"\n'
    )
    docker.chmod(0o755)
    monkeypatch.setenv("PATH", f"{tmp_path}:{os.environ['PATH']}")
    return tmp_path / "asked"


def test_the_containerd_store_builds_for_another_architecture_with_buildkit(asked, monkeypatch):
    client = SimpleNamespace(
        version=lambda: {"Version": "29.0.0", "Arch": "amd64"},
        info=lambda: {"DriverStatus": [["driver-type", "io.containerd.snapshotter.v1"]]},
        images=SimpleNamespace(get=lambda _: None),
        api=SimpleNamespace(networks=lambda: [{"Name": "bridge"}]),
    )
    monkeypatch.setattr("docker.from_env", lambda **_: client)
    assert DockerEngine().ensure(Recipe("judgefarm-test", Tree(), "debian", "arm64"))
    assert {"buildx", "--load", "--platform=linux/arm64"} <= set(asked.read_text().split())


def test_a_shard_under_rootless_docker_runs_as_the_containers_root(asked, tmp_path):
    (tmp_path / "id").write_text("#!/bin/sh\necho 1000\n")
    (tmp_path / "id").chmod(0o755)
    subprocess.run([ROOT / ".ci/shard", "image", tmp_path / "results", "audit"], check=True)
    assert "--user 0:0" in asked.read_text()
