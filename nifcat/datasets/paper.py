"""Downloading the paper's corpora and system outputs from where their authors published them."""

import hashlib
import tomllib
from pathlib import Path
from typing import NamedTuple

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
    for file in track("Fetching", files, len(files)):
        target = Path(directory, file.name)
        if not target.is_file():
            _save(target, _load_content(file, f"{base}/{file.address}"))
        elif hash_file(target) != file.sha256:
            raise OutputError(f"{target} is not the published file. Move it away first.")
    return [Path(directory, file.name) for file in files]


def _load_content(file: PaperFile, url: str) -> bytes:
    """Take the file from the cache, or else download it and cache it."""
    cached = find_cache_folder() / "paper" / file.name
    if cached.is_file() and hash_file(cached) == file.sha256:
        return cached.read_bytes()
    try:
        content = call_with_retries(lambda: _download(url, file.sha256))
    except ServiceError as error:
        raise ServiceError(
            f"could not fetch {url}: {error}. Try again, or pass --mirror URL."
        ) from error
    _save(cached, content)
    return content


def _download(url: str, sha256: str) -> bytes:
    try:
        with open_session() as session:
            response = session.get(url, timeout=30)
    except requests.RequestException as error:
        raise TransientError(describe_failure(error)) from None
    if is_transient(response.status_code):
        raise TransientError(f"HTTP {response.status_code}", read_retry_after(response))
    if not response.ok:
        raise ServiceError(f"HTTP {response.status_code}")
    if hashlib.sha256(response.content).hexdigest() != sha256:
        raise ServiceError("its checksum is wrong")
    return response.content


def _save(path: Path, content: bytes) -> None:
    with open_output(path) as out:
        out.write(content)
