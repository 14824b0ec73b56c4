import logging
import os
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings
from support import needs

import nifcat

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=int(os.environ.get("NIFCAT_EXAMPLES", 40)),
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def data():
    folder = Path(os.environ.get("NIFCAT_DATA", "unset"))
    needs((folder / "paper").is_dir(), "NIFCAT_DATA does not name the folder of reference data")
    return folder.resolve()


@pytest.fixture(scope="session")
def paper(data):
    """The paper's gold standard, then its six systems. Tests must not change them."""
    return nifcat.read_all([data / "paper/gold", *sorted((data / "paper/systems").iterdir())])


@pytest.fixture
def notices(caplog):
    caplog.set_level(logging.WARNING, "nifcat")
    return caplog


@pytest.fixture
def here(tmp_path, monkeypatch):
    """An empty working folder."""
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.fixture
def example(here):
    """A working folder that holds the bundled example."""
    return nifcat.copy_example(here)
