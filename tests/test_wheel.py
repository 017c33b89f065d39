import site
import subprocess
import sys
import sysconfig
import zipfile

import pytest

from judgefarm.sandbox.images import base_recipe
from support import ROOT


@pytest.mark.thorough
def test_a_built_wheel_works_outside_the_checkout(cli):
    subprocess.run(
        [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", cli.folder],
        cwd=ROOT,
        check=True,
    )
    (wheel,) = cli.folder.glob("*.whl")
    names = zipfile.ZipFile(wheel).namelist()
    assert {name.split("/")[0] for name in names if ".dist-info" not in name} == {
        "judgefarm",
        "judgefarm_kit",
    }
    assert not [name for name in names if "node_modules" in name]

    # The libraries come from this environment, but not its link to the checkout.
    venv = cli.folder / "venv"
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", venv], check=True)
    install = ["install", "--quiet", "--no-deps", "--no-index", wheel]
    subprocess.run(
        [sys.executable, "-m", "pip", "--python", venv / "bin/python", *install], check=True
    )
    packages = sysconfig.get_path("purelib", "venv", {"base": venv})
    (venv / packages / "libraries.pth").write_text("\n".join(site.getsitepackages()))
    installed = set(venv.rglob("*"))

    cli.program = [venv / "bin/judgefarm"]
    del cli.env["JUDGEFARM_CATALOG"]
    assert "2 cases: 2 as expected" in cli.run("selftest", "double-submit").stdout
    assert set(venv.rglob("*")) == installed
    where = subprocess.check_output(
        [
            venv / "bin/python",
            "-c",
            "from judgefarm.toolchain.sources import BUNDLED; print(BUNDLED)",
        ],
        cwd=cli.folder,
    )
    assert where.startswith(bytes(venv))

    script = """from judgefarm.farm.compose import COMPOSE_FILE
from judgefarm.sandbox.images import base_recipe
print(base_recipe("debian", "arm64").tag, COMPOSE_FILE.is_file())"""
    output = subprocess.check_output([venv / "bin/python", "-c", script], cwd=cli.folder, text=True)
    assert output.split() == [base_recipe("debian", "arm64").tag, "True"]
