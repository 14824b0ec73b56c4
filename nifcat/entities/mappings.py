"""Files that map a link to an equal link, or to a label: RDF, SSSOM or two columns."""

import csv
import re
from collections.abc import Collection, Iterable, Iterator
from itertools import chain
from pathlib import Path

from pyoxigraph import Literal, Quad, RdfFormat

from nifcat.corpus.links import normalize_link, parse_link
from nifcat.formats.catalog import BY_EXTENSION, get_extension
from nifcat.formats.nif.parsing import SYNTAXES, RdfFile
from nifcat.formats.source import Source
from nifcat.rdf.namespaces import PREFIXES, expand
from nifcat.runtime.output import StrPath

_EQUALITIES = ("owl:sameAs", "skos:exactMatch", "owl:equivalentClass", "dbo:wikiPageRedirects")
_PREDICATES = {*_EQUALITIES, *map(expand, _EQUALITIES), "http://schema.org/about"}
_HEADINGS = re.compile(
    r"(from|to|source|target|old|new|redirect|subject|object|item|article|title|link|entity|qid|id|label|name"
    r"|wiki[pd]\w*|dbpedia)([ _]\w+)?",
    re.IGNORECASE,
)

Pair = tuple[str, str]


def read_equalities(file: StrPath, wiki: str) -> Iterator[Pair]:
    source = Source(Path(file))
    pairs = _table_pairs(source, wiki, True)
    if syntax := _syntax(source):
        pairs = (
            (_value(q.subject), _value(q.object))
            for q in _quads(RdfFile(source, syntax), _PREDICATES)
        )
    if (first := next(pairs, None)) is None:
        raise source.error(
            None, "it has no owl:sameAs or redirect triples, and no rows of two links."
        )
    return chain([first], pairs)


def read_labels(files: Iterable[StrPath], entities: Collection[str], wiki: str) -> dict[str, str]:
    """The English or untagged label of each of the entities that the files name."""
    labels: dict[str, str] = {}
    for source in (Source(Path(file)) for file in files):
        pairs = _table_pairs(source, wiki, False)
        if syntax := _syntax(source):
            pairs = (
                (_value(quad.subject), quad.object.value)
                for quad in _quads(
                    RdfFile(source, syntax), [expand("rdfs:label"), expand("skos:prefLabel")]
                )
                if isinstance(quad.object, Literal)
                and (quad.object.language or "en").startswith("en")
            )
        found = {
            name: label
            for link, label in pairs
            if (name := normalize_link.__wrapped__(link)) in entities
        }
        if not found:
            raise source.error(
                None,
                "it has a label for none of the set's entities. "
                "Give rdfs:label triples, or two columns: the link, then its label.",
            )
        labels = found | labels
    return labels


def _syntax(source: Source) -> RdfFormat | None:
    return SYNTAXES.get(BY_EXTENSION.get(get_extension(source.path), ""))


def _value(term: object) -> str:
    return str(getattr(term, "value", ""))


def _quads(file: RdfFile, predicates: Collection[str]) -> Iterator[Quad]:
    while True:
        try:
            yield from (quad for quad in file.quads() if quad.predicate.value in predicates)
            return
        except (SyntaxError, MemoryError) as error:
            file.recover(error)


def _table_pairs(source: Source, wiki: str, two_links: bool) -> Iterator[Pair]:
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
    bare = delimiter == "\t" and '"\t"' not in first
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
            else parse_link.__wrapped__(cell, wiki)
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
                yield link(cells[0]), link(cells[1]) if two_links else cells[1].strip()
    except csv.Error as error:
        raise source.error(
            skipped + reader.line_num - 1, f"cannot read this row: {error}."
        ) from None
