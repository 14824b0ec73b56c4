"""Rewrite rules, by which a host sends a client that asks for RDF from a page to its dump."""

import re
from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple
from urllib.parse import quote, unquote, urlsplit

from nifcat.corpus.naming import DOCUMENT_FOLDER
from nifcat.pages.rendering import render
from nifcat.publishing.browsing.library import Library, ShownSet
from nifcat.publishing.identifiers import is_web_address
from nifcat.publishing.metadata import CATALOGUE

_FILES = ("rewrite-apache.conf", "rewrite-nginx.conf")
_NAMES_IN_A_RULE = 40
"""nginx reads no word of over 4,096 bytes."""


class _Rule(NamedTuple):
    pattern: str
    """A regular expression for a path within the site."""
    file: str


def list_rewrite_rules(library: Library, base: str | None) -> dict[str, Callable[[], str]]:
    """What makes the text of a file of rules for each of Apache and nginx, by its name."""
    if not (base and is_web_address(base)):
        return {}
    rules = [_Rule("", CATALOGUE), _Rule(r"vocabulary\.html", "vocabulary.ttl")]
    for shown in library.sets:
        rules.append(_Rule(f"{_escape(shown.folder)}(/|/{DOCUMENT_FOLDER}/[^/]+/?)?", shown.dump))
    rules += _cover_documents(library, base)
    root = unquote(urlsplit(base).path)
    redirects = [(rule.pattern, quote(root + rule.file)) for rule in rules]
    return {name: partial(render, name, redirects=redirects, root=_escape(root)) for name in _FILES}


def _cover_documents(library: Library, base: str) -> Iterator[_Rule]:
    """Send a document to the first set that has it. The set with the most needs only one rule."""
    owners: dict[str, ShownSet] = {}
    for document in (d for shown in library.sets for d in shown.documents):
        if document.iri == f"{base}{DOCUMENT_FOLDER}/{document.name}":
            owners.setdefault(document.name, document.set)
    by_set: dict[ShownSet, list[str]] = {}
    for name, shown in owners.items():
        by_set.setdefault(shown, []).append(name)
    by_size = sorted(by_set, key=lambda shown: len(by_set[shown]))
    for shown in by_size[:-1]:
        for start in range(0, len(by_set[shown]), _NAMES_IN_A_RULE):
            names = "|".join(by_set[shown][start : start + _NAMES_IN_A_RULE])
            yield _Rule(f"{DOCUMENT_FOLDER}/({names})/?", shown.dump)
    for shown in by_size[-1:]:
        yield _Rule(f"{DOCUMENT_FOLDER}/[^/]+/?", shown.dump)


def _escape(path: str) -> str:
    """A pattern for just this path, in which no character means anything to either server."""
    escaped = re.sub(rb"[^\w/-]", lambda found: b"\\x%02x" % found[0][0], path.encode())
    return escaped.decode()
