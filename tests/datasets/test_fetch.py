import pytest

from nifcat.datasets.paper import list_paper_files
from nifcat.runtime import retries
from tests.support.basics import run, table
from tests.support.servers import http_server


@pytest.fixture(autouse=True)
def cache(here, monkeypatch):
    monkeypatch.setenv("NIFCAT_CACHE", str(here / "cache"))
    monkeypatch.setattr(retries, "RETRY_PAUSES", (0, 0))


def test_files_are_fetched_once_and_then_come_from_the_cache(data, here):
    rows = table(data / "paper/SOURCES.tsv")
    files = {
        f"/{r['repository']}/{r['commit']}/{r['path']}": data / "paper" / r["file"] for r in rows
    }
    with http_server(lambda request: (200, files.pop(request.path).read_bytes())) as url:
        assert "Rosales-Méndez" in run("fetch", "one", "--mirror", url).stderr
        assert not files
        run("fetch", "two", "--mirror", url)
        for row in rows:
            assert (here / "two" / row["file"]).read_bytes() == (
                data / "paper" / row["file"]
            ).read_bytes()


def test_a_damaged_file_in_the_cache_is_not_handed_out(here):
    cached = here / "cache/paper" / list_paper_files()[0].name
    cached.parent.mkdir(parents=True)
    cached.write_text("damaged")
    with http_server(lambda _: (404, "")) as url:
        run("fetch", "--mirror", url, status=2)
    assert not (here / "paper").exists()


@pytest.mark.parametrize(("status", "message"), [(200, "checksum is wrong"), (404, "404")])
def test_a_bad_download_leaves_nothing(here, status, message):
    with http_server(lambda _: (status, "something else")) as url:
        assert message in run("fetch", "--mirror", url, status=2).stderr
    assert not [path for path in here.rglob("*") if path.is_file()]


@pytest.mark.parametrize(
    ("reply", "attempts", "cause"),
    [
        ((503, ""), 3, "HTTP 503"),
        ((200, "cut", {"Content-Length": "99"}), 3, "cut off"),
        ((404, ""), 1, "HTTP 404"),
    ],
)
def test_only_a_transient_failure_is_retried(reply, attempts, cause):
    asked = []
    with http_server(lambda request: asked.append(request) or reply) as url:
        assert cause in run("fetch", "--mirror", url, status=2).stderr
    assert len(asked) == attempts


def test_an_edited_file_is_kept(here):
    edited = here / "paper" / list_paper_files()[0].name
    edited.parent.mkdir(parents=True)
    edited.write_text("mine")
    with http_server(lambda _: (404, "")) as url:
        assert "not the published file" in run("fetch", "--mirror", url, status=2).stderr
    assert edited.read_text() == "mine"
