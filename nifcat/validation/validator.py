"""Validating sets."""

from collections.abc import Iterator, Sequence
from os import PathLike
from typing import TYPE_CHECKING, NamedTuple, Unpack

from nifcat.corpus.model import Corpus
from nifcat.corpus.vocabulary import Vocabulary
from nifcat.entities.entity_files import EntityFiles
from nifcat.entities.options import EntityOptions, split_entity_options
from nifcat.formats.assembling import parse_graphs, read_files
from nifcat.formats.files import SetFiles
from nifcat.formats.nif.graph import Graph, Repair
from nifcat.formats.nif.writer import to_turtle
from nifcat.formats.policy import NO_ANNOTATIONS, ReadOptions, start_reading
from nifcat.formats.reading import SetLike, format_read_options, locate
from nifcat.rdf import namespaces as ns
from nifcat.rdf import turtle
from nifcat.runtime.errors import InputError, Place, SettingError
from nifcat.runtime.feedback import notify
from nifcat.runtime.memory import pause_collector
from nifcat.validation.accepting import read_accepted, set_aside
from nifcat.validation.checker import Checker
from nifcat.validation.checks import Checks
from nifcat.validation.findings import Finding, Validation, sort_findings
from nifcat.validation.folders import find_sets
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
    **options: Unpack[EntityOptions],
) -> Validation:
    """Check each set against the shapes. Files are checked as written, not as repaired.

    Each subfolder of a folder is checked too, as a set of its own.
    With an `endpoint`, which is an `Endpoint` or its query URL, the sets are the names of
    published sets, and the rules run there.
    A set with no annotations raises an `InputError`, since nothing in it could be checked.
    """
    if not sets:
        raise SettingError("give at least one set to validate.")
    checks = checks or Checks()
    files, read_options = split_entity_options(options)
    accepted = read_accepted(checks.accepted) if checks.accepted else set()
    if endpoint:
        # These load the HTTP libraries, which validating a file does not need.
        from nifcat.sparql.endpoint import connect
        from nifcat.validation.on_endpoint import validate_on_endpoint

        names = list(map(str, sets))
        validation = validate_on_endpoint(connect(endpoint), names, checks, files, read_options)
    else:
        with pause_collector():
            validation = _validate_here(sets, checks, files, read_options)
    return set_aside(validation, accepted)


def _validate_here(
    sets: Sequence[SetLike], checks: Checks, files: EntityFiles, options: ReadOptions
) -> Validation:
    checker = Checker(checks, files, start_reading(options).kb)
    findings, checked, paths = [], 0, []
    for opened in (opened for source in sets for opened in _open_sets(source, options)):
        paths.append(opened.place.file)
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
    checker.announce_gaps([*paths, *format_read_options(options)])
    return Validation(
        findings=sort_findings(findings), rules=checker.rules, checked=checked, strict=checks.strict
    )


def _open_sets(source: SetLike, options: ReadOptions) -> Iterator[_OpenedSet]:
    """Beside other sets, a folder of RDF with no NIF in it, such as one of shapes, is left out."""
    if not isinstance(source, str | PathLike):
        yield _open_set(locate(source, options), options)
        return
    without_nif, has_others = [], False
    for files in find_sets(source, options):
        opened = _open_set(files, options)
        if opened.corpus or any(map(_has_nif, opened.graphs)):
            has_others = True
            yield opened
        else:
            without_nif.append(opened)
    if not has_others:
        yield from without_nif
    elif without_nif:
        notify(f"No annotations are in {', '.join(opened.place.file for opened in without_nif)}.")


def _has_nif(graph: Graph) -> bool:
    namespaces = (f"<{ns.PREFIXES['nif']}", f"<{ns.PREFIXES['itsrdf']}")
    return any(p.startswith(namespaces) for n in graph.nodes.values() for p in n.layout.present)


def _open_set(located: Corpus | SetFiles, options: ReadOptions) -> _OpenedSet:
    """The triples of a set. A set that is not RDF is written as NIF, with its faults left in."""
    reading = start_reading(options)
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
