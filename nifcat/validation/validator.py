"""Validating sets."""

from typing import TYPE_CHECKING, NamedTuple, Unpack

from nifcat.corpus.model import Corpus
from nifcat.corpus.vocabulary import Vocabulary
from nifcat.formats.assembling import parse_graphs, read_files
from nifcat.formats.nif.graph import Graph, Repair
from nifcat.formats.nif.writer import to_turtle
from nifcat.formats.policy import NO_ANNOTATIONS, ReadOptions, start_reading
from nifcat.formats.reading import SetLike, locate
from nifcat.rdf import namespaces as ns
from nifcat.rdf import turtle
from nifcat.runtime.errors import InputError, Place, SettingError
from nifcat.runtime.memory import pause_collector
from nifcat.validation.checker import Checker
from nifcat.validation.checks import Checks
from nifcat.validation.findings import Finding, Validation, sort_findings
from nifcat.validation.locating import Locator

if TYPE_CHECKING:
    from nifcat.sparql.endpoint import Endpoint


class _OpenedSet(NamedTuple):
    graphs: list[Graph]
    vocabulary: Vocabulary
    place: Place
    """The set's file or folder, or its name if it has none."""
    corpus: Corpus | None = None
    """What the graph was written from, unless it was parsed from RDF files."""


def validate(
    *sets: SetLike,
    checks: Checks | None = None,
    endpoint: "Endpoint | str | None" = None,
    **options: Unpack[ReadOptions],
) -> Validation:
    """Check each set against the shapes. Files are checked as written, not as repaired.

    With an `endpoint`, which is an `Endpoint` or its query URL, the sets are the names of
    published sets, and the rules run there.
    A set with no annotations raises an `InputError`, since nothing in it could be checked.
    """
    if not sets:
        raise SettingError("give at least one set to validate.")
    checks = checks or Checks()
    if endpoint:
        # These load the HTTP libraries, which validating a file does not need.
        from nifcat.sparql.endpoint import connect
        from nifcat.validation.on_endpoint import validate_on_endpoint

        vocabulary = start_reading(options).vocabulary
        return validate_on_endpoint(connect(endpoint), [*map(str, sets)], checks, vocabulary)
    checker = Checker(checks)
    findings, checked = [], 0
    with pause_collector():
        for source in sets:
            opened = _open_set(source, options)
            found = []
            for graph in opened.graphs:
                unplaced = checker.check(graph, opened.vocabulary)
                locator = Locator(graph, opened.place, opened.corpus)
                found += locator.place_findings(unplaced, checker.rules, opened.vocabulary)
            annotations = sum(map(_count_annotations, opened.graphs))
            if not annotations:
                _refuse_empty_set(opened.place, found)
            findings += found
            checked += annotations
    return Validation(
        findings=sort_findings(findings), rules=checker.rules, checked=checked, strict=checks.strict
    )


def _open_set(source: SetLike, options: ReadOptions) -> _OpenedSet:
    """The triples of a set. A set that is not RDF is written as NIF, with its faults left in."""
    located, reading = locate(source, options), start_reading(options)
    if isinstance(located, Corpus):
        corpus, place = located, Place(located.name)
    elif located.is_rdf:
        return _OpenedSet(parse_graphs(located), reading.vocabulary, Place(str(located.path)))
    else:
        reading.as_written = True
        corpus, place = read_files(located, reading), Place(str(located.path))
    graph = Graph.from_quads(turtle.parse_quads(to_turtle(corpus)))
    for where, cause in reading.defects:
        sentence = cause[0].upper() + cause[1:]
        graph.repairs.append(Repair(kind="unreadable-row", found=sentence, where=where))
    return _OpenedSet([graph], corpus.vocabulary, place, corpus)


def _refuse_empty_set(place: Place, findings: list[Finding]) -> None:
    """Raise an error for a set with no annotations, unless its findings already say why."""
    if not any(finding.rule == "unreadable-row" for finding in findings):
        typos = [finding.message for finding in findings if finding.rule == "unknown-nif-term"]
        raise InputError(place, " ".join([NO_ANNOTATIONS, *typos[:2]]))


def _count_annotations(graph: Graph) -> int:
    """Count the links, except those that a span repeats from its units."""
    nodes = graph.nodes
    total = 0
    for node in nodes.values():
        if ns.LINK in node.layout.present:
            units = (nodes[u] for u in node[ns.UNIT] if u in nodes and u != node.subject)
            on_units = {link for unit in units for link in unit[ns.LINK]}
            links = on_units.union(node[ns.LINK])
            # A blank node means NIL if it stands alone. Beside a real link, it is a placeholder.
            counted = {link for link in links if link[0] != "_"} or links
            total += len(counted - on_units)
    return total
