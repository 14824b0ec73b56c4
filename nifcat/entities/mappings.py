"""Reading files that give a link facts, an equal link or a label: RDF, SSSOM or two columns."""

import csv
import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from pyoxigraph import Literal, Quad

from nifcat.corpus.links import NIL_LINK, normalize_link, parse_link
from nifcat.entities.terms import Descriptions, is_fact
from nifcat.formats.catalog import find_format
from nifcat.formats.nif.graph import Graph
from nifcat.formats.nif.parsing import RdfFile
from nifcat.formats.source import Source
from nifcat.rdf.namespaces import PREFIXES, expand
from nifcat.runtime.output import StrPath

_EQUALITIES = ("owl:sameAs", "skos:exactMatch", "owl:equivalentClass", "dbo:wikiPageRedirects")
_EQUALITY_PREDICATES = {*_EQUALITIES, *map(expand, _EQUALITIES), expand("schema:about")}
_LABEL_PREDICATES = {expand("rdfs:label"), expand("skos:prefLabel")}
_NO_TERM = ("sssom:NoTermFound", "https://w3id.org/sssom/NoTermFound")
_PREFIX_COMMENT = re.compile(r"""#\s+([\w.-]+):\s*["']?(https?://[^\s"']+)""")
_HEADING = re.compile(
    r"(from|to|source|target|old|new|redirect|subject|object|item|article|title|link|entity|qid"
    r"|id|label|name|kb[pd]\w*|dbpedia)([ _]\w+)?",
    re.IGNORECASE,
)

Pair = tuple[str, str]


def read_facts(file: StrPath) -> Descriptions:
    """The statements in a file that `nifcat resolve` wrote, or in other RDF with its terms."""
    source = Source(Path(file))
    rdf = _open_as_rdf(source)
    nodes = Graph([rdf]).nodes.values() if rdf else ()
    facts = {node.subject: list(filter(is_fact, node.others(frozenset()))) for node in nodes}
    if not any(facts.values()):
        raise source.error(
            None,
            "it has no facts about entities. --entities takes the RDF that nifcat resolve writes. "
            "A table of links goes to --same-as, and one of names to --labels.",
        )
    return facts


def read_equalities(file: StrPath, kb: str) -> Iterator[Pair]:
    """The pairs of links that the file calls equal. A link with no equal is paired with NIL."""
    source = Source(Path(file))
    if rdf := _open_as_rdf(source):
        quads = _select_quads(rdf, _EQUALITY_PREDICATES)
        pairs = ((_get_value(quad.subject), _get_value(quad.object)) for quad in quads)
    else:
        table = _Table(source, kb)
        pairs = ((table.parse_link(one), table.parse_link(other)) for one, other in table)
    first = next(pairs, None)
    if first is None:
        cause = "it has no owl:sameAs or redirect triples, and no rows of two links."
        raise source.error(None, cause)
    return chain([first], pairs)


class GivenLabel(NamedTuple):
    text: str
    language: str | None


def read_labels(
    files: Iterable[StrPath], entities: Collection[str], kb: str
) -> dict[str, list[GivenLabel]]:
    """The labels of those entities that the files name. An English or untagged one is first."""
    labels: dict[str, list[GivenLabel]] = {}
    for source in (Source(Path(file)) for file in files):
        found = defaultdict(list)
        for link, label in _list_labels(source, kb):
            if (entity := normalize_link.__wrapped__(link)) in entities:
                found[entity].append(label)
        if not found:
            raise source.error(
                None,
                "it has a label for none of the set's entities. "
                "Give rdfs:label triples, or two columns: the link, then its label.",
            )
        for entity, own in found.items():
            # Within a file the last label wins, and among files the first.
            labels.setdefault(entity, []).extend(reversed(own))
    for own in labels.values():
        own.sort(key=lambda label: not (label.language or "en").startswith("en"))
    return labels


def _list_labels(source: Source, kb: str) -> Iterator[tuple[str, GivenLabel]]:
    if rdf := _open_as_rdf(source):
        for quad in _select_quads(rdf, _LABEL_PREDICATES):
            if isinstance(quad.object, Literal):
                yield _get_value(quad.subject), GivenLabel(quad.object.value, quad.object.language)
    else:
        table = _Table(source, kb)
        yield from ((table.parse_link(link), GivenLabel(text, None)) for link, text in table)


def _open_as_rdf(source: Source) -> RdfFile | None:
    format = find_format(source.path)
    return RdfFile(source, format.syntax) if format and format.syntax else None


def _get_value(term: object) -> str:
    value = str(getattr(term, "value", ""))
    return NIL_LINK if value in _NO_TERM else value


def _select_quads(file: RdfFile, predicates: Collection[str]) -> Iterator[Quad]:
    """After a missing prefix is supplied the file is read anew, so some quads may come twice."""
    while True:
        try:
            yield from (quad for quad in file.quads() if quad.predicate.value in predicates)
            return
        except (SyntaxError, MemoryError) as error:
            file.recover(error)


class _Table:
    """The pairs of cells in an SSSOM table or a file of two columns, read a line at a time."""

    def __init__(self, source: Source, kb: str) -> None:
        self._source = source
        self._kb = kb
        self._prefixes = dict(PREFIXES)
        self._line = 0

    def parse_link(self, cell: str) -> str:
        if cell in _NO_TERM:
            return NIL_LINK
        prefix, colon, local = cell.partition(":")
        if colon and prefix in self._prefixes:
            return self._prefixes[prefix] + local
        return parse_link.__wrapped__(cell, self._kb)

    def __iter__(self) -> Iterator[Pair]:
        try:
            rows = self._split_rows()
            header = next(rows, [])
            if "subject_id" in header:
                yield from self._read_sssom(header, rows)
            elif all(_HEADING.fullmatch(cell.strip()) for cell in header if cell.strip()):
                yield from self._read_two_columns(rows)
            else:
                yield from self._read_two_columns(chain([header], rows))
        except csv.Error as error:
            raise self._source.error(self._line, f"cannot read this row: {error}.") from None

    def _count_lines(self) -> Iterator[str]:
        for line in self._source.lines():
            self._line += 1
            yield line

    def _split_rows(self) -> Iterator[list[str]]:
        lines = self._count_lines()
        for first in lines:
            # SSSOM declares its prefixes in comments above the header.
            if declared := _PREFIX_COMMENT.match(first):
                self._prefixes[declared[1]] = declared[2]
            elif first.strip() and not first.startswith("#"):
                delimiter = next((mark for mark in "\t;," if mark in first), " ")
                # Titles hold quotes, which tab-separated dumps leave as they are.
                is_bare = delimiter == "\t" and '"\t"' not in first
                return csv.reader(
                    chain([first], lines),
                    delimiter=delimiter,
                    quoting=csv.QUOTE_NONE if is_bare else csv.QUOTE_MINIMAL,
                    skipinitialspace=True,
                )
        return iter(())

    def _read_sssom(self, header: list[str], rows: Iterator[list[str]]) -> Iterator[Pair]:
        for cells in rows:
            row = dict(zip(header, map(str.strip, cells), strict=False))
            is_denied = row.get("predicate_modifier") == "Not"
            if row.get("predicate_id") in _EQUALITY_PREDICATES and not is_denied:
                yield row["subject_id"], row.get("object_id") or "NIL"

    def _read_two_columns(self, rows: Iterable[list[str]]) -> Iterator[Pair]:
        for cells in rows:
            if "".join(cells[2:]).strip() or (len(cells) == 1 and cells[0].strip()):
                raise self._source.error(self._line, "expected two columns, or SSSOM's header.")
            if len(cells) > 1 and (one := cells[0].strip()) and (other := cells[1].strip()):
                yield one, other
