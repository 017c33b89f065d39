import shutil
from contextlib import closing

import pytest
from hypothesis import settings

from judgefarm import Client
from support import SAMPLE, Cli

settings.register_profile("seeded", derandomize=True, database=None, deadline=None, max_examples=60)
settings.load_profile("seeded")


@pytest.fixture(autouse=True, scope="session")
def no_farm(tmp_path_factory):
    """A farm that the developer has up, or has named, must not get the tests' batches."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("JUDGEFARM_STATE", str(tmp_path_factory.mktemp("state")))
        for name in ("JUDGEFARM_FARM", "JUDGEFARM_TOKEN", "JUDGEFARM_REDIS"):
            patch.delenv(name, raising=False)
        yield


@pytest.fixture
def cli(tmp_path):
    with closing(Cli(tmp_path, shutil.copytree(SAMPLE, tmp_path / "catalog"))) as cli:
        yield cli


@pytest.fixture(scope="module")
def client():
    """One warm slot, so that each test also shows that the one before it left no harm."""
    with Client(store=None, catalogs=[SAMPLE], jobs=1) as client:
        yield client
