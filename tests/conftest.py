import logging
import os
import shutil
from importlib.util import find_spec
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

import nifcat
from tests.support.basics import needs
from tests.support.servers import CREDENTIALS, PROGRAMS, triplestore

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


@pytest.fixture
def page():
    """A page in headless Chromium. A script error or an outside request fails the test."""
    from playwright.sync_api import sync_playwright

    program = shutil.which("chromium") or shutil.which("chromium-browser")
    needs(program, "the pages are tested in Chromium, which is not on the PATH")
    faults = []

    def route(request):
        if request.request.url.startswith(("file:", "http://127.0.0.1:")):
            return request.continue_()
        faults.append(request.request.url)
        return request.abort()

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program, args=["--disable-quic"])
        tab = browser.new_page(viewport={"width": 1280, "height": 800})
        tab.set_default_timeout(15_000)
        tab.route("**/*", route)
        tab.on("pageerror", faults.append)
        tab.on("dialog", lambda dialog: faults.append(dialog) or dialog.dismiss())
        yield tab
        browser.close()
    assert not faults


@pytest.fixture(scope="session")
def encoder():
    """The name or folder of the encoder. It must be asked for, since a name means a download."""
    name = os.environ.get("NIFCAT_ENCODER")
    needs(name and find_spec("torch"), "this needs the extra categorize, and NIFCAT_ENCODER")
    return name


@pytest.fixture(scope="module", params=PROGRAMS)
def store(request):
    """The query URL of a real triplestore, which is empty when the module starts."""
    needs(PROGRAMS[request.param], f"{request.param} is not installed")
    with triplestore(request.param) as url, pytest.MonkeyPatch.context() as patch:
        for name, value in CREDENTIALS.items():
            patch.setenv(name, value)
        yield url
