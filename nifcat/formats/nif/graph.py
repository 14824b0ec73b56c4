"""The triples of a set as its files wrote them, repaired only as far as RDF tools need."""

import re
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from pyoxigraph import NamedNode, Quad, RdfFormat, parse

from nifcat.formats.nif.nodes import Node, layout_of
from nifcat.formats.nif.parsing import RdfFile
from nifcat.formats.nif.reuse import split_reused
from nifcat.rdf.namespaces import BEGIN, DERIVED, DOCUMENTS
from nifcat.rdf.terms import repair_iri
from nifcat.runtime.errors import Place
from nifcat.runtime.feedback import track_step

_COPY = re.compile(r"[#;]nifcat-copy=\d+(?=>$)|-nifcat-copy-\d+$")


class Repair(NamedTuple):
    kind: str
    subject: str
    found: str
    where: int | Place
    """The ordinal of a triple, or a place that is already known."""


@lru_cache(maxsize=256)
def _is_well_formed(suffix: str) -> bool:
    """Whether the `@language` or `^^<datatype>` of a literal would pass a strict parser."""
    try:
        return bool(list(parse(f'<a:a> <a:a> ""{suffix} .', RdfFormat.N_TRIPLES)))
    except SyntaxError:
        return False


class _Terms(dict[str, str]):
    """One shared, well-formed string for each term."""

    def __init__(self) -> None:
        self.malformed: dict[str, str] = {}

    def __missing__(self, written: str) -> str:
        term = written
        if written[0] != '"' and " <" in written and re.match(r"(<[^<>]*>|_:\S+) <", written):
            raise SyntaxError("it has RDF 1.2 triple terms, which are past nifcat's limit")
        if written[0] == "<":
            try:
                NamedNode(written[1:-1])
            except ValueError:
                term = f"<{repair_iri(written[1:-1])}>"
                # A relative IRI is legal, and only lacks its base.
                if term != f"<{DOCUMENTS}{written[1:]}":
                    self.malformed[term] = written
        elif written[0] == '"' and written[-1] != '"':
            quoted, _, suffix = written.rpartition('"')
            if not _is_well_formed(suffix):
                raise SyntaxError(f'the string {quoted[:40]}" has a malformed language or datatype')
        self[written] = term
        return term


class _Predicates(dict[NamedNode, str]):
    def __init__(self, terms: _Terms) -> None:
        self._terms = terms

    def __missing__(self, predicate: NamedNode) -> str:
        self[predicate] = self._terms[str(predicate)]
        return self[predicate]


class Graph:
    """`nodes` holds every subject. Mentions that shared an IRI get one node each."""

    def __init__(self, files: Iterable[RdfFile] = ()) -> None:
        self.nodes: dict[str, Node] = {}
        self.repairs: list[Repair] = []
        self.graph_names: set[str] = set()
        self.files: list[RdfFile] = []
        self._starts: list[int] = []
        self._size = 0
        self._terms = _Terms()
        blocks = [block for file in files for block in self._parse(file)]
        self._assemble(blocks)

    @classmethod
    def from_quads(cls, quads: Iterable[Quad]) -> "Graph":
        graph = cls()
        graph._assemble(graph._blocks(quads))
        return graph

    def count_repairs(self) -> Counter[str]:
        return Counter(repair.kind for repair in self.repairs)

    def find_file(self, node: Node) -> RdfFile | None:
        first = node.start if isinstance(node.start, int) else node.start[0]
        return self.files[bisect_right(self._starts, first) - 1] if self.files else None

    def locate(self, ordinals: Iterable[int]) -> dict[int, Place]:
        if not self.files:
            return dict.fromkeys(ordinals, Place("the graph"))
        by_file = defaultdict(list)
        for ordinal in ordinals:
            by_file[bisect_right(self._starts, ordinal) - 1].append(ordinal)
        places = {}
        for index, wanted in by_file.items():
            file, start = self.files[index], self._starts[index]
            with track_step("Finding lines"):
                lines = file.lines_of(o - start for o in wanted)
            for ordinal, line in lines.items():
                places[ordinal + start] = file.source.place(line)
        return places

    def place(self, node: Node, predicate: str | None = None) -> Place:
        ordinal = node.ordinal(predicate)
        return self.locate([ordinal])[ordinal]

    def _parse(self, file: RdfFile) -> list[Node]:
        self.files.append(file)
        self._starts.append(self._size)
        while True:
            try:
                blocks = self._blocks(file.quads())
                break
            except (SyntaxError, MemoryError) as error:
                file.recover(error)
        for prefix, line in file.supplied.items():
            self.repairs.append(Repair("undeclared-prefix", "", prefix, file.source.place(line)))
        return blocks

    def _blocks(self, quads: Iterable[Quad]) -> list[Node]:
        """One node for each run of triples with the same subject. This is the hot loop."""
        terms, names = self._terms, _Predicates(self._terms)
        blocks: list[Node] = []
        predicates: list[str] = []
        objects: list[str] = []
        graphs = set()
        subject = None
        size = self._size
        for quad in quads:
            if quad.subject != subject:
                if objects:
                    layout = layout_of(tuple(predicates))
                    blocks.append(Node(terms[str(subject)], layout, tuple(objects), size))
                    size += len(objects)
                    predicates, objects = [], []
                subject = quad.subject
                graphs.add(quad.graph_name)
            predicate = names[quad.predicate]
            predicates.append(predicate)
            objects.append('""' if predicate in DERIVED else terms[str(quad.object)])
        if objects:
            layout = layout_of(tuple(predicates))
            blocks.append(Node(terms[str(subject)], layout, tuple(objects), size))
        self._size = size + len(objects)
        self.graph_names |= {terms[str(g)] for g in graphs if isinstance(g, NamedNode)}
        return blocks

    def _assemble(self, blocks: list[Node]) -> None:
        nodes = self.nodes
        malformed = self._terms.malformed
        self._terms = _Terms()
        if malformed:
            self._note_malformed(blocks, malformed)
        scattered: dict[str, list[Node]] = {}
        for block in blocks:
            first = nodes.setdefault(block.subject, block)
            if first is not block:
                scattered.setdefault(block.subject, [first]).append(block)
        for subject, parts in scattered.items():
            if len({(part.layout.predicates, part.objects) for part in parts}) > 1:
                nodes[subject] = Node.of(subject, (t for part in parts for t in part.triples()))
        for node in [node for node in nodes.values() if len(node[BEGIN]) > 1]:
            parts = split_reused(node)
            for number, part in enumerate(parts, 1):
                if number > 1:
                    part.subject = _copy_name(node.subject, number)
                nodes[part.subject] = part
                if len(parts) > 1:
                    self.repairs.append(Repair("reused-iri", node.subject, "", part.ordinal()))

    def _note_malformed(self, blocks: list[Node], malformed: dict[str, str]) -> None:
        for block in blocks:
            for term in (block.subject, *block.layout.present, *block.objects):
                if term in malformed:
                    ordinal = block.ordinal(term, term)
                    repair = Repair("malformed-iri", block.subject, malformed.pop(term), ordinal)
                    self.repairs.append(repair)


def _copy_name(subject: str, number: int) -> str:
    if subject[0] == "_":
        return f"{subject}-nifcat-copy-{number}"
    return f"{subject[:-1]}{';' if '#' in subject else '#'}nifcat-copy={number}>"


def restore_written_name(subject: str) -> str:
    """The name that the file itself gave a node."""
    return _COPY.sub("", subject)
