"""Files that say which links are the same entity. They are streamed, and kept only as hashes."""

import csv
import re
from array import array
from collections.abc import Collection, Iterable, Iterator
from itertools import chain
from pathlib import Path

import numpy as np

from nifcat.corpus.links import NIL, entity, to_link
from nifcat.feedback import step
from nifcat.formats.catalog import BY_EXTENSION
from nifcat.formats.nif.syntax import SYNTAXES, RdfFile
from nifcat.formats.source import Source, extension
from nifcat.output import StrPath
from nifcat.rdf.namespaces import PREFIXES, expand

_EQUALITIES = ("owl:sameAs", "skos:exactMatch", "owl:equivalentClass", "dbo:wikiPageRedirects")
_PREDICATES = {*_EQUALITIES, *map(expand, _EQUALITIES), "http://schema.org/about"}
_HEADINGS = re.compile(
    r"(from|to|source|target|old|new|redirect|subject|object|item|article|title|link|entity|qid|id"
    r"|wiki[pd]\w*|dbpedia)([ _]\w+)?",
    re.IGNORECASE,
)

Pair = tuple[str, str]


def representatives(
    files: Iterable[StrPath], entities: Collection[str], wiki: str
) -> dict[str, str]:
    """For each of the entities, the least of them that the files join it to, by any chain."""
    ends = array("q")
    for file in files:
        source, before = Source(Path(file)), len(ends)
        syntax = SYNTAXES.get(BY_EXTENSION.get(extension(source.path), ""))
        for pair in _rdf_pairs(RdfFile(source, syntax)) if syntax else _table_pairs(source, wiki):
            one, other = map(entity.__wrapped__, pair)
            if one != NIL and other != NIL:
                ends.extend((hash(one), hash(other)))
        if len(ends) == before:
            raise source.error(
                None, "it has no owl:sameAs or redirect triples, and no rows of two links."
            )
    with step("Joining links"):
        parents: dict[int, int] = {}

        def root(node: int) -> int:
            while (parent := parents.get(node, node)) != node:
                parents[node] = grandparent = parents.get(parent, parent)
                node = grandparent
            return node

        for one_end, other_end in _reached(np.frombuffer(ends, np.int64), map(hash, entities)):
            parents[root(one_end)] = root(other_end)
        least: dict[int, str] = {}
        return {name: least.setdefault(root(hash(name)), name) for name in sorted(entities)}


def _reached(ends: "np.ndarray", starts: Iterable[int]) -> Iterator[tuple[int, int]]:
    """The pairs that a walk from `starts` crosses. A pair's ends lie at 2n and 2n + 1."""
    order = np.argsort(ends)
    seen = set(starts)
    frontier = list(seen)
    while frontier:
        nodes, frontier = frontier, []
        lows, highs = (
            np.searchsorted(ends, nodes, side, order).tolist() for side in ("left", "right")
        )
        for node, low, high in zip(nodes, lows, highs, strict=True):
            for other in ends[order[low:high] ^ 1].tolist() if low < high else ():
                yield node, other
                if other not in seen:
                    seen.add(other)
                    frontier.append(other)


def _rdf_pairs(file: RdfFile) -> Iterator[Pair]:
    while True:
        try:
            for quad in file.quads():
                if quad.predicate.value in _PREDICATES:
                    yield getattr(quad.subject, "value", ""), getattr(quad.object, "value", "")
            return
        except SyntaxError as error:
            file.recover(error)


def _table_pairs(source: Source, wiki: str) -> Iterator[Pair]:
    prefixes = dict(PREFIXES)
    lines = enumerate(source.lines(), 1)
    for skipped, first in lines:  # noqa: B007
        # SSSOM declares its prefixes in comments above the header.
        if declared := re.match(r"""#\s+([\w.-]+):\s*["']?(https?://[^\s"']+)""", first):
            prefixes[declared[1]] = declared[2]
        elif first.strip() and not first.startswith("#"):
            break
    else:
        return
    delimiter = next((mark for mark in "\t;," if mark in first), " ")
    # Titles hold quotes, which tab-separated dumps leave as they are.
    bare = delimiter == "	" and '"	"' not in first
    reader = csv.reader(
        chain([first], (line for _, line in lines)),
        delimiter=delimiter,
        quoting=csv.QUOTE_NONE if bare else csv.QUOTE_MINIMAL,
        skipinitialspace=True,
    )

    def link(cell: str) -> str:
        prefix, colon, local = cell.strip().partition(":")
        return (
            prefixes[prefix] + local
            if colon and prefix in prefixes
            else to_link.__wrapped__(cell, wiki)
        )

    try:
        header = next(reader)
        if "subject_id" in header:
            for values in reader:
                row = dict(zip(header, values, strict=False))
                if (
                    row.get("predicate_id") in _PREDICATES
                    and row.get("predicate_modifier") != "Not"
                ):
                    yield link(row["subject_id"]), link(row.get("object_id") or "NIL")
            return
        is_header = all(_HEADINGS.fullmatch(cell.strip()) for cell in header if cell.strip())
        for cells in chain([] if is_header else [header], reader):
            if "".join(cells[2:]).strip() or (len(cells) == 1 and cells[0].strip()):
                raise source.error(
                    skipped + reader.line_num - 1, "expected two columns, or SSSOM's header."
                )
            if len(cells) > 1 and cells[0].strip() and cells[1].strip():
                yield link(cells[0]), link(cells[1])
    except csv.Error as error:
        raise source.error(
            skipped + reader.line_num - 1, f"cannot read this row: {error}."
        ) from None
