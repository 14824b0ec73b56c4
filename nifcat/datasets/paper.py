"""Downloading the paper's corpora and system outputs from where their authors published them."""

import tomllib
from functools import partial
from pathlib import Path
from typing import NamedTuple

import pooch
import requests

from nifcat.runtime.digests import hash_file
from nifcat.runtime.errors import OutputError, ServiceError
from nifcat.runtime.feedback import track
from nifcat.runtime.network import (
    check_url,
    describe_failure,
    find_cache_folder,
    open_session,
    redact_url,
)
from nifcat.runtime.output import StrPath, open_output
from nifcat.runtime.resources import PACKAGE
from nifcat.runtime.retries import TransientError, call_with_retries, is_transient, read_retry_after

GITHUB = "https://raw.githubusercontent.com"
CREDIT = (
    "These corpora were annotated by Henry Rosales-Méndez, Aidan Hogan and Barbara Poblete. "
    "Please cite their paper, Fine-Grained Evaluation for Entity Linking (EMNLP-IJCNLP 2019). "
    "The files state no licence, so ask the authors before you redistribute them."
)


class PaperFile(NamedTuple):
    name: str
    address: str
    """Its path on GitHub, or on a mirror: owner, repository, commit and file."""
    sha256: str


def list_paper_files() -> list[PaperFile]:
    registry = tomllib.loads((PACKAGE / "datasets" / "paper.toml").read_text("utf-8"))
    return [
        PaperFile(name, f"{repository['name']}/{repository['commit']}/{path}", sha256)
        for repository in registry["repository"]
        for name, (path, sha256) in repository["files"].items()
    ]


def fetch(directory: StrPath = "paper", mirror: str | None = None) -> list[Path]:
    """Put the paper's files in `directory/gold` and `directory/systems/*`, and return them.

    Downloads are checked against their SHA-256 and cached, in `$NIFCAT_CACHE` if that is set.
    A file in `directory` that differs from the published one is never replaced.
    """
    files = list_paper_files()
    base = redact_url(check_url(mirror or GITHUB)).rstrip("/")
    pooch.get_logger().setLevel("WARNING")
    for file in track("Fetching", files, len(files)):
        target = Path(directory, file.name)
        if not target.is_file():
            cached = _fetch_into_cache(file, f"{base}/{file.address}")
            with open_output(target) as out:
                out.write(cached.read_bytes())
        elif hash_file(target) != file.sha256:
            raise OutputError(f"{target} is not the published file. Move it away first.")
    return [Path(directory, file.name) for file in files]


def _fetch_into_cache(file: PaperFile, url: str) -> Path:
    cached = find_cache_folder() / "paper" / file.name
    retrieve = partial(
        pooch.retrieve, url, file.sha256, cached.name, cached.parent, downloader=_download
    )
    try:
        call_with_retries(retrieve)
    except (ServiceError, OSError, ValueError) as error:
        cause = "its checksum is wrong" if "hash of downloaded" in str(error) else error
        raise ServiceError(
            f"could not fetch {url}: {cause}. Try again, or pass --mirror URL."
        ) from error
    return cached


def _download(url: str, target: str, _cache: object) -> None:
    """Save one file where pooch asks for it. pooch then checks it and moves it into the cache."""
    try:
        with open_session() as session:
            response = session.get(url, timeout=30)
    except requests.RequestException as error:
        raise TransientError(describe_failure(error)) from None
    if is_transient(response.status_code):
        raise TransientError(f"HTTP {response.status_code}", read_retry_after(response))
    if not response.ok:
        raise ServiceError(f"HTTP {response.status_code}")
    Path(target).write_bytes(response.content)
