import shutil

import pytest
from hypothesis import settings

from judgefarm import Client
from support import SAMPLE, Cli

settings.register_profile("seeded", derandomize=True, database=None, deadline=None, max_examples=60)
settings.load_profile("seeded")


@pytest.fixture
def cli(tmp_path):
    return Cli(tmp_path, shutil.copytree(SAMPLE, tmp_path / "catalog"))


@pytest.fixture(scope="module")
def client():
    """One warm slot, so that each test also shows that the one before it left no harm."""
    with Client(store=None, catalogs=[SAMPLE], jobs=1) as client:
        yield client
