"""Where each page lies, as a path from the root of a site.

The page of a set or of a document is the index of a folder, so that any static host serves it
for the IRI that names the folder.
"""

import re
from collections.abc import Sequence

from nifcat.corpus.naming import DOCUMENT_FOLDER
from nifcat.runtime.digests import digest
from nifcat.runtime.errors import SettingError

INDEX = "index.html"
VOCABULARY = "vocabulary.html"
STYLE = "style.css"
ENTITY_FOLDER = "entity"

_DUMP_ENDINGS = (".ttl", ".nq", ".ttl.gz", ".nq.gz")
_OWN_FILES = (
    *(INDEX, VOCABULARY, STYLE, DOCUMENT_FOLDER, ENTITY_FOLDER),
    *("vocabulary.ttl", "shapes.ttl", "void.ttl", "sha256sums"),
    *("rewrite-apache.conf", "rewrite-nginx.conf"),
)
_FOLDER_NAME = re.compile(r'(?![. ])[^\x00-\x1f/\\:*?"<>|]{1,100}(?<![. ])')


def make_slug(name: str) -> str:
    """A file name that cannot leave its folder."""
    return re.sub(r"[^\w.-]+", "-", name).strip(".-")[:100] or "set"


def check_names(names: Sequence[str], base: str | None) -> None:
    """Refuse sets whose files would be in each other's way, or whose IRIs could not resolve."""
    owners = dict.fromkeys(_OWN_FILES, "for itself")
    for name in names:
        for file in (name_folder(name), *(make_slug(name) + ending for ending in _DUMP_ENDINGS)):
            # Many disks do not tell capitals from small letters.
            if owner := owners.get(file.casefold()):
                raise SettingError(
                    f"the site needs the name {file} {owner}. Give {name} another with NAME=PATH."
                )
            owners[file.casefold()] = f"for the set {name}"
        if base and not _FOLDER_NAME.fullmatch(name):
            raise SettingError(
                f"{name!r} cannot be the name of a folder, so its IRI would lead to no page. "
                "Use NAME=PATH for that set."
            )


def name_folder(set_name: str) -> str:
    return set_name if _FOLDER_NAME.fullmatch(set_name) else make_slug(set_name)


def name_page(label: str, identity: str) -> str:
    """A file name that people can read, and that no other identity has, even in another case."""
    readable = re.sub(r"[^A-Za-z0-9]+", "-", label)[:40].strip("-")
    return f"{readable}-{digest(identity, 6)}".lstrip("-")


def number_page(path: str, number: int) -> str:
    """The path of a later page of a long list. The first keeps its own."""
    return path if number == 1 else f"{path.removesuffix('.html')}.{number}.html"


def find_root(path: str) -> str:
    """The way from a page back to the root."""
    return "../" * path.count("/")
