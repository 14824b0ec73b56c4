"""Corpora to and from Python values: rows of plain data, and rdflib graphs."""

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any, Unpack

from pyoxigraph import RdfFormat, parse

from nifcat.corpus.model import Corpus
from nifcat.formats.builder import Builder
from nifcat.formats.nif.graph import Graph
from nifcat.formats.nif.reader import read_graph
from nifcat.formats.nif.writer import to_turtle
from nifcat.formats.policy import ReadOptions, announce_repairs, start_reading
from nifcat.formats.sheets.reading_rows import read_rows
from nifcat.formats.sheets.writing_rows import list_flat_rows
from nifcat.runtime.errors import SettingError

if TYPE_CHECKING:
    import rdflib


def from_rows(
    name: str, rows: Iterable[Mapping[str, Any]], **options: Unpack[ReadOptions]
) -> Corpus:
    """A corpus from one mapping for each annotation, whose keys are the columns of a sheet.

    >>> row = {"text": "Lisbon said no", "mention": "Lisbon", "link": "Government of Portugal"}
    >>> from_rows("gold", [row])
    <Corpus 'gold': 1 document, 1 annotation>
    """
    rows, reading = list(rows), start_reading(options)
    corpus = Corpus(name, vocabulary=reading.vocabulary)
    if not rows:
        raise SettingError(f"there are no rows to make {name} from.")
    header = list(dict.fromkeys(key for row in rows for key in row))
    table = [header, *([_format_cell(row.get(key)) for key in header] for row in rows)]
    builder = Builder(corpus, name, name, reading)
    read_rows(enumerate(table), builder)
    corpus.documents += builder.finish()
    announce_repairs([reading.complete(corpus)])
    return corpus


def _format_cell(value: object) -> str:
    if isinstance(value, list | tuple | set):
        return "|".join(map(str, value))
    # pandas marks a missing value with NaN, which is the one value that differs from itself.
    return "" if value is None or value != value else str(value)


def to_rows(corpus: Corpus) -> list[dict[str, Any]]:
    """One mapping for each annotation, which `pandas.DataFrame` and `from_rows` accept."""
    return list_flat_rows(corpus)


def from_rdflib(name: str, graph: "rdflib.Graph", **options: Unpack[ReadOptions]) -> Corpus:
    """A corpus from NIF in an rdflib graph."""
    quads = parse(graph.serialize(format="nt"), RdfFormat.N_TRIPLES, lenient=True)
    reading = start_reading(options)
    corpus = read_graph(Graph.from_quads(sorted(quads, key=str)), name, reading)
    announce_repairs([reading.complete(corpus)])
    return corpus


def to_rdflib(corpus: Corpus) -> "rdflib.Graph":
    """The corpus as clean NIF in an rdflib graph."""
    import rdflib

    return rdflib.Graph().parse(data="".join(to_turtle(corpus)), format="turtle")
