"""Writing what was found as one Turtle file, which is the same whenever the facts are."""

from collections.abc import Iterable, Mapping
from datetime import date
from itertools import chain
from pathlib import Path

from pyoxigraph import RdfFormat, parse

from nifcat.corpus.links import find_wikipedia, normalize_link
from nifcat.entities import terms
from nifcat.entities.terms import Descriptions
from nifcat.formats.source import Source
from nifcat.rdf.namespaces import TYPE, expand_term
from nifcat.rdf.terms import format_literal, read_value, repair_iri
from nifcat.rdf.turtle import serialize_triples
from nifcat.runtime.digests import digest
from nifcat.runtime.errors import OutputError
from nifcat.runtime.output import OutputKind, StrPath, check_output, is_standard_output

_HEADING = "# Facts about entities, from nifcat resolve."
ENTITIES = OutputKind("a file of entities", rb"(\xef\xbb\xbf)?" + _HEADING.encode())
_PREFIXES = (
    "dbo",
    "dct",
    "nifcat",
    "owl",
    "prov",
    "rdfs",
    "schema",
    "skos",
    "wd",
    "wikibase",
    "xsd",
)


def join_descriptions(parts: Iterable[Descriptions]) -> Descriptions:
    joined: Descriptions = {}
    for subject, statements in chain.from_iterable(part.items() for part in parts):
        joined[subject] = list(dict.fromkeys([*joined.get(subject, ()), *statements]))
    # Either service may lag behind the other, so a connection that one of them states holds.
    for page, statements in list(joined.items()):
        for item in [value for predicate, value in statements if predicate == terms.ABOUT]:
            language = find_wikipedia(normalize_link(read_value(page))) or ""
            denials = terms.IS_MISSING, terms.state_lack_of_article(language)
            joined[item] = [s for s in joined.get(item, ()) if s not in denials]
            joined[page] = [
                s for s in statements if s != terms.HAS_NO_ITEM and s[0] != terms.REDIRECT
            ]
    return joined


def format_entities(facts: Descriptions, sources: Mapping[str, date]) -> str:
    """`sources` has the address of each service, with the day of its oldest answer."""
    about_file = [(TYPE, expand_term("prov:Entity"))]
    about_file += [(expand_term("dct:source"), f"<{repair_iri(url)}>") for url in sorted(sources)]
    day = f"{format_literal(str(min(sources.values())))}^^{expand_term('xsd:date')}"
    about_file.append((expand_term("dct:date"), day))
    lines = (
        f"{subject} {predicate} {value} .\n"
        for subject, statements in [("<urn:nifcat:entities>", about_file), *sorted(facts.items())]
        for predicate, value in sorted(statements, key=lambda statement: statement[0] != TYPE)
    )
    quads = parse("".join(lines), RdfFormat.N_TRIPLES, lenient=True)
    body = serialize_triples([quad.triple for quad in quads], _PREFIXES)
    return f"{_HEADING} Checksum: {_compute_checksum(body)}\n{body}"


def check_replaceable(path: StrPath, inputs: Iterable[StrPath]) -> None:
    """Refuse to write over anything but what `resolve` wrote, as it wrote it."""
    check_output(path, inputs, ENTITIES)
    if not is_standard_output(path) and Path(path).is_file() and Path(path).stat().st_size:
        heading, _, body = Source(Path(path)).text.partition("\n")
        if not heading.rstrip().endswith(_compute_checksum(body)):
            raise OutputError(
                f"{path} was edited, so nifcat will not write over it. Move your own statements "
                "to a second file for --entities, and remove this one."
            )


def _compute_checksum(body: str) -> str:
    # Git and editors may change line ends and indents.
    return digest(" ".join(body.split()))
