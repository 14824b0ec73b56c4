"""pySHACL: the reference for the fast engine, and the engine for a user's own shapes."""

import logging
from collections.abc import Collection
from typing import NamedTuple

import pyshacl
import rdflib
from pyoxigraph import RdfFormat, parse
from pyshacl.errors import ReportableRuntimeError
from rdflib.namespace import RDF, SH

from nifcat.corpus.vocabulary import Vocabulary
from nifcat.formats.files import find_files
from nifcat.formats.nif.graph import Graph
from nifcat.formats.nif.rdflib_graphs import to_rdflib_graph
from nifcat.rdf.namespaces import expand
from nifcat.rdf.terms import get_local_name
from nifcat.runtime.errors import InputError, Place
from nifcat.runtime.feedback import track_step
from nifcat.runtime.output import StrPath
from nifcat.validation.background import write_background
from nifcat.validation.findings import BLANK_VALUE, UnplacedFinding
from nifcat.validation.index.writing import Index
from nifcat.validation.rules import Rule, load_shapes, read_shapes_text

_SEVERITIES = {str(SH.Warning): "warning", str(SH.Info): "info"}


class ReportEntry(NamedTuple):
    """One result in pySHACL's report, with what the report tells of its rule."""

    finding: UnplacedFinding
    rule: Rule


def build_data_graph(graph: Graph, vocabulary: Vocabulary) -> rdflib.Graph:
    # rdflib logs a traceback for each ill-typed literal, and those are findings here.
    logging.getLogger("rdflib.term").setLevel(logging.ERROR)
    background = Graph.from_quads(parse(write_background(vocabulary, graph), RdfFormat.TURTLE))
    return to_rdflib_graph(graph, background)


def add_category_types(data: rdflib.Graph, vocabulary: Vocabulary) -> None:
    """Make each annotation an instance of its categories, however the file gave them.

    SHACL finds the instances of a class by `rdf:type` alone, so a user's shape that targets a
    category would otherwise check nothing where files use `itsrdf:taClassRef` or an older tag.
    """
    for predicate in (RDF.type, rdflib.URIRef(expand("itsrdf:taClassRef"))):
        for subject, stated in list(data.subject_objects(predicate)):
            category = vocabulary.as_category(str(stated))
            if category in vocabulary.categories:
                data.add((subject, RDF.type, rdflib.URIRef(category)))


def check_bundled(
    data: rdflib.Graph, names: Collection[str], index: Index | None
) -> set[UnplacedFinding]:
    """Run those of nifcat's own shapes that have these names."""
    if index:
        turtle = "\n".join(batch.turtle for batch in index.write(name_node=str))
        data = data + to_rdflib_graph(
            Graph.from_quads(parse(turtle, RdfFormat.TURTLE, lenient=True))
        )
    shapes = rdflib.Graph().parse(data=read_shapes_text(), format="turtle")
    for name, shape in load_shapes().items():
        is_off = rdflib.Literal(name not in names)
        shapes.set((rdflib.URIRef(shape.rule.iri), SH.deactivated, is_off))
    return {entry.finding for entry in _run_pyshacl(data, shapes, Place("the bundled shapes"))}


class UserShapes:
    """The shapes in one of the user's files."""

    def __init__(self, path: StrPath) -> None:
        self._place = Place(str(path))
        self._shapes = to_rdflib_graph(find_files(path, {}).parse_graph())
        has_target = any(str(p).startswith(f"{SH}target") for p in self._shapes.predicates())
        # A node shape that is also a class targets its instances without saying so.
        if not has_target and (None, RDF.type, SH.NodeShape) not in self._shapes:
            raise InputError(self._place, "no shape here has a target, so none would be run.")
        self.names = {_name_rule(self._shapes, shape) for shape in self._shapes.subjects()}

    def check(self, data: rdflib.Graph) -> list[ReportEntry]:
        return _run_pyshacl(data, self._shapes, self._place)


def _name_rule(shapes: rdflib.Graph, shape: rdflib.term.Node) -> str:
    """The local name of the shape, or of the named shape that holds it."""
    for candidate in (shape, *shapes.subjects(SH.property, shape)):
        if isinstance(candidate, rdflib.URIRef):
            return get_local_name(candidate)
    return "unnamed-shape"


def _run_pyshacl(data: rdflib.Graph, shapes: rdflib.Graph, origin: Place) -> list[ReportEntry]:
    try:
        with track_step("Checking with pySHACL"):
            _, report, text = pyshacl.validate(data, shacl_graph=shapes, inplace=True)
    except (ReportableRuntimeError, NotImplementedError) as error:
        raise InputError(origin, f"pySHACL cannot run these shapes: {error}") from error
    except Exception as error:  # A query's syntax error arrives as its parser's own exception.
        raise InputError(origin, f"a shape here is not valid: {error}") from error
    if not isinstance(report, rdflib.Graph):
        raise InputError(origin, f"pySHACL cannot run these shapes: {text}")
    return [_read_entry(report, result, shapes) for result in report.objects(None, SH.result)]


def _read_value(value: rdflib.term.Node) -> str:
    return BLANK_VALUE if isinstance(value, rdflib.BNode) else str(value)


def _read_entry(
    report: rdflib.Graph, result: rdflib.term.Node, shapes: rdflib.Graph
) -> ReportEntry:
    shape = report.value(result, SH.sourceShape)
    assert shape is not None
    name = _name_rule(shapes, shape)
    node = report.value(result, SH.focusNode)
    path = report.value(result, SH.resultPath)
    value = report.value(result, SH.value)
    finding = UnplacedFinding(
        rule=name,
        node=f"_:{node}" if isinstance(node, rdflib.BNode) else str(node),
        message=min(map(str, report.objects(result, SH.resultMessage)), default=name),
        path=str(path) if isinstance(path, rdflib.URIRef) else None,
        # Where a query binds no ?value, SHACL reports the focus node as the value.
        value=None if value is None or value == node else _read_value(value),
    )
    rule = Rule(
        name=name,
        severity=_SEVERITIES.get(str(report.value(result, SH.resultSeverity)), "violation"),
        iri=str(shape) if isinstance(shape, rdflib.URIRef) else "",
        component=str(report.value(result, SH.sourceConstraintComponent)),
    )
    return ReportEntry(finding, rule)
