"""Downloading the paper's corpora and system outputs from where their authors published them."""

import tomllib
from pathlib import Path
from typing import NamedTuple

import pooch

from nifcat.runtime.digests import hash_file
from nifcat.runtime.errors import OutputError, ServiceError
from nifcat.runtime.feedback import track
from nifcat.runtime.network import check_url, find_cache_folder, redact_url
from nifcat.runtime.output import StrPath, open_output
from nifcat.runtime.resources import PACKAGE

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


def paper_files() -> list[PaperFile]:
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
    files = paper_files()
    base = redact_url(check_url(mirror or GITHUB)).rstrip("/")
    cache = pooch.create(
        path=find_cache_folder(),
        base_url="",
        registry={f"paper/{file.name}": file.sha256 for file in files},
        urls={f"paper/{file.name}": f"{base}/{file.address}" for file in files},
    )
    pooch.get_logger().setLevel("WARNING")
    for file in track("Fetching", files, len(files)):
        target = Path(directory, file.name)
        if target.is_file():
            if hash_file(target) != file.sha256:
                raise OutputError(f"{target} is not the published file. Move it away first.")
            continue
        try:
            cached = cache.fetch(f"paper/{file.name}", downloader=pooch.HTTPDownloader(timeout=30))
        except (OSError, ValueError) as error:
            cause = "its checksum is wrong" if "hash of downloaded" in str(error) else error
            raise ServiceError(
                f"could not fetch {base}/{file.address}: {cause}. Try again, or pass --mirror URL."
            ) from error
        with open_output(target) as out:
            out.write(Path(cached).read_bytes())
    return [Path(directory, file.name) for file in files]
