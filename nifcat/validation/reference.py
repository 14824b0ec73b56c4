"""pySHACL: the reference for the fast engine, and the engine for a user's own shapes."""

import logging
from collections.abc import Collection, Iterable

import pyshacl
import rdflib
from pyoxigraph import RdfFormat, parse
from pyshacl.errors import ReportableRuntimeError
from rdflib.namespace import RDF, SH
from rdflib.term import Node

from nifcat.corpus.vocabulary import Vocabulary
from nifcat.formats.nif.graph import Graph
from nifcat.formats.nif.rdflib_graphs import to_rdflib_graph
from nifcat.formats.reading import find_files
from nifcat.rdf.terms import get_local_name
from nifcat.runtime.errors import InputError, Place
from nifcat.runtime.feedback import track_step
from nifcat.runtime.output import StrPath
from nifcat.validation.engine import vocabulary_triples
from nifcat.validation.rules import Result, Rule, bundled_shapes, shapes_text


def data_graph(graph: Graph, vocabulary: Vocabulary) -> rdflib.Graph:
    # rdflib logs a traceback for each ill-typed literal, and those are findings here.
    logging.getLogger("rdflib.term").setLevel(logging.ERROR)
    background = Graph.from_quads(parse(vocabulary_triples(vocabulary, graph), RdfFormat.TURTLE))
    return to_rdflib_graph(graph, background)


def check_bundled(data: rdflib.Graph, names: Collection[str]) -> set[Result]:
    shapes = rdflib.Graph().parse(data=shapes_text(), format="turtle")
    for name, shape in bundled_shapes().items():
        shapes.set(
            (rdflib.URIRef(shape.rule.iri), SH.deactivated, rdflib.Literal(name not in names))
        )
    return {result for result, _ in _check(data, shapes, "the bundled shapes")}


class UserShapes:
    def __init__(self, path: StrPath) -> None:
        self._path = str(path)
        self._shapes = to_rdflib_graph(find_files(path, {}).graph())
        targeted = {s for s, p, _ in self._shapes if str(p).startswith(f"{SH}target")}
        if not targeted | set(self._shapes.subjects(RDF.type, SH.NodeShape)):
            raise InputError(Place(self._path), "no shape here has a target, so none would be run.")
        self.names = {_name(self._shapes, shape) for shape in self._shapes.subjects()}

    def check(self, data: rdflib.Graph) -> list[tuple[Result, Rule]]:
        return list(_check(data, self._shapes, self._path))


def _name(shapes: rdflib.Graph, shape: Node) -> str:
    """The local name of the shape, or of the named shape that holds it."""
    holders = [shape, *shapes.subjects(SH.property, shape)]
    return next(
        (get_local_name(s) for s in holders if isinstance(s, rdflib.URIRef)), "unnamed-shape"
    )


def _check(data: rdflib.Graph, shapes: rdflib.Graph, origin: str) -> Iterable[tuple[Result, Rule]]:
    try:
        with track_step("Checking with pySHACL"):
            _, report, text = pyshacl.validate(data, shacl_graph=shapes, inplace=True)
    except (ReportableRuntimeError, NotImplementedError) as error:
        raise InputError(Place(origin), f"pySHACL cannot run these shapes: {error}") from error
    except Exception as error:  # A query's syntax error arrives as its parser's own exception.
        raise InputError(Place(origin), f"a shape here is not valid: {error}") from error
    if not isinstance(report, rdflib.Graph):
        raise InputError(Place(origin), f"pySHACL cannot run these shapes: {text}")
    for entry in report.objects(None, SH.result):
        shape, node, path, value, severity, component = (
            report.value(entry, SH[name])
            for name in (
                "sourceShape",
                "focusNode",
                "resultPath",
                "value",
                "resultSeverity",
                "sourceConstraintComponent",
            )
        )
        assert shape is not None
        name = _name(shapes, shape)
        message = min(map(str, report.objects(entry, SH.resultMessage)), default=name)
        level = (
            "warning" if severity == SH.Warning else "info" if severity == SH.Info else "violation"
        )
        iri = str(shape) if isinstance(shape, rdflib.URIRef) else ""
        yield (
            Result(
                name,
                f"_:{node}" if isinstance(node, rdflib.BNode) else str(node),
                message,
                str(path) if isinstance(path, rdflib.URIRef) else None,
                None if value is None or value == node else str(value),
            ),
            Rule(name, level, iri=iri, component=str(component)),
        )
