"""The triples of a set as its files wrote them, repaired only as far as RDF tools need."""

import re
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from pyoxigraph import NamedNode, Quad, RdfFormat, parse

from nifcat.formats.nif.nodes import Node, get_layout
from nifcat.formats.nif.parsing import RdfFile
from nifcat.formats.nif.reuse import split_reused
from nifcat.rdf.namespaces import BEGIN, DERIVED, DOCUMENTS
from nifcat.rdf.terms import repair_iri
from nifcat.runtime.errors import Place
from nifcat.runtime.feedback import track_step

_COPY_SUFFIX = re.compile(r"[#;]nifcat-copy=\d+(?=>$)|-nifcat-copy-\d+$")
_TRIPLE_TERM = re.compile(r"(<[^<>]*>|_:\S+) <")
"""How the parser prints an RDF 1.2 triple term: a subject, and then the start of a predicate."""


class Repair(NamedTuple):
    """A fault in a file that had to be repaired before there could be a graph."""

    kind: str
    """The name of the rule in `shapes/files.ttl` that the file breaks."""
    where: int | Place
    """The ordinal of a triple, or a place that is already known."""
    subject: str = ""
    """The node at fault, if there is one."""
    found: str = ""
    """What the file has, for the rule's message."""


@lru_cache(maxsize=256)
def _is_well_formed(suffix: str) -> bool:
    """Whether the `@language` or `^^<datatype>` of a literal would pass a strict parser."""
    try:
        return bool(list(parse(f'<a:a> <a:a> ""{suffix} .', RdfFormat.N_TRIPLES)))
    except SyntaxError:
        return False


class _TermPool(dict[str, str]):
    """Maps each term as it was written to one shared, well-formed string."""

    def __init__(self) -> None:
        self.malformed: dict[str, str] = {}
        """Each IRI that had to be repaired, with the way in which it was written."""

    def __missing__(self, written: str) -> str:
        term = written
        if written[0] != '"' and " <" in written and _TRIPLE_TERM.match(written):
            raise SyntaxError("it has RDF 1.2 triple terms, which are past nifcat's limit")
        if written[0] == "<":
            try:
                NamedNode(written[1:-1])
            except ValueError:
                term = self._repair(written)
        elif written[0] == '"' and written[-1] != '"':
            quoted, _, suffix = written.rpartition('"')
            if not _is_well_formed(suffix):
                raise SyntaxError(f'the string {quoted[:40]}" has a malformed language or datatype')
        self[written] = term
        return term

    def _repair(self, written: str) -> str:
        term = f"<{repair_iri(written[1:-1])}>"
        only_lacked_base = term == f"<{DOCUMENTS}{written[1:]}"
        if not only_lacked_base:  # A relative IRI is legal.
            self.malformed[term] = written
        return term


class _PredicatePool(dict[NamedNode, str]):
    """Maps the parser's predicates to terms, which spares turning each into a string again."""

    def __init__(self, terms: _TermPool) -> None:
        self._terms = terms

    def __missing__(self, predicate: NamedNode) -> str:
        self[predicate] = self._terms[str(predicate)]
        return self[predicate]


class Graph:
    """The nodes of some RDF files. Mentions that shared an IRI get one node each."""

    def __init__(self, files: Iterable[RdfFile] = ()) -> None:
        self.nodes: dict[str, Node] = {}
        """Every node, by its subject."""
        self.repairs: list[Repair] = []
        self.graph_names: set[str] = set()
        """The named graphs that the files put triples in. All are merged here."""
        self.files: list[RdfFile] = []
        self._first_ordinals: list[int] = []
        """The ordinal of the first triple of each file."""
        self._triple_count = 0
        self._terms = _TermPool()
        self._assemble([block for file in files for block in self._parse(file)])

    @classmethod
    def from_quads(cls, quads: Iterable[Quad]) -> "Graph":
        graph = cls()
        graph._assemble(graph._read_blocks(quads))
        return graph

    def count_repairs(self) -> Counter[str]:
        return Counter(repair.kind for repair in self.repairs)

    def find_file(self, node: Node) -> RdfFile | None:
        """The file that has the node's first triple, if the graph was read from files."""
        return self.files[self.find_file_number(node.ordinals[0])] if self.files else None

    def locate(self, ordinals: Iterable[int]) -> dict[int, Place]:
        """The file and line of each of these triples. Their files are parsed again to find them."""
        if not self.files:
            return dict.fromkeys(ordinals, Place("the graph"))
        by_file = defaultdict(list)
        for ordinal in ordinals:
            by_file[self.find_file_number(ordinal)].append(ordinal)
        places = {}
        for number, wanted in by_file.items():
            file, first = self.files[number], self._first_ordinals[number]
            with track_step("Finding lines"):
                lines = file.find_lines(ordinal - first for ordinal in wanted)
            for position, line in lines.items():
                places[first + position] = file.source.place(line)
        return places

    def place(self, node: Node, predicate: str | None = None) -> Place:
        """The file and line of the node, and of this predicate on it if it has that."""
        ordinal = node.find_ordinal(predicate)
        return self.locate([ordinal])[ordinal]

    def find_file_number(self, ordinal: int) -> int:
        """The index in `files` of the one that has this triple."""
        return bisect_right(self._first_ordinals, ordinal) - 1

    def _parse(self, file: RdfFile) -> list[Node]:
        self.files.append(file)
        self._first_ordinals.append(self._triple_count)
        while True:  # The parser stops at each undeclared prefix, and then has to start again.
            try:
                blocks = self._read_blocks(file.quads())
                break
            except (SyntaxError, MemoryError) as error:
                file.recover(error)
        for prefix, line in file.supplied.items():
            where = file.source.place(line)
            self.repairs.append(Repair(kind="undeclared-prefix", where=where, found=prefix))
        return blocks

    def _read_blocks(self, quads: Iterable[Quad]) -> list[Node]:
        """A block is a node for one run of triples with the same subject. This is the hot loop."""
        terms, predicate_terms = self._terms, _PredicatePool(self._terms)
        blocks: list[Node] = []
        predicates: list[str] = []
        objects: list[str] = []
        graphs = set()
        subject = None
        ordinal = self._triple_count
        for quad in quads:
            if quad.subject != subject:
                if objects:
                    layout = get_layout(tuple(predicates))
                    blocks.append(Node(terms[str(subject)], layout, tuple(objects), ordinal))
                    ordinal += len(objects)
                    predicates, objects = [], []
                subject = quad.subject
                graphs.add(quad.graph_name)
            predicate = predicate_terms[quad.predicate]
            predicates.append(predicate)
            # Derived values are never read, so they take no memory. Their ordinals still count.
            objects.append('""' if predicate in DERIVED else terms[str(quad.object)])
        if objects:
            layout = get_layout(tuple(predicates))
            blocks.append(Node(terms[str(subject)], layout, tuple(objects), ordinal))
        self._triple_count = ordinal + len(objects)
        self.graph_names |= {terms[str(g)] for g in graphs if isinstance(g, NamedNode)}
        return blocks

    def _assemble(self, blocks: list[Node]) -> None:
        malformed = self._terms.malformed
        self._terms = _TermPool()  # Parsing is over, and the pool is large.
        if malformed:
            self._note_malformed(blocks, malformed)
        self._join_blocks(blocks)
        for node in [node for node in self.nodes.values() if len(node[BEGIN]) > 1]:
            self._separate_mentions(node)

    def _note_malformed(self, blocks: list[Node], malformed: dict[str, str]) -> None:
        """Note a repair at the first use of each malformed IRI."""
        for block in blocks:
            for term in (block.subject, *block.layout.present, *block.objects):
                if term in malformed:
                    repair = Repair(
                        kind="malformed-iri",
                        where=block.find_ordinal(predicate=term, value=term),
                        subject=block.subject,
                        found=malformed.pop(term),
                    )
                    self.repairs.append(repair)

    def _join_blocks(self, blocks: list[Node]) -> None:
        """Make one node of the blocks of each subject."""
        nodes = self.nodes
        scattered: dict[str, list[Node]] = {}
        for block in blocks:
            first = nodes.setdefault(block.subject, block)
            if first is not block:
                scattered.setdefault(block.subject, [first]).append(block)
        for subject, parts in scattered.items():
            # Blocks that only repeat the first one add nothing.
            if len({(part.layout.predicates, part.objects) for part in parts}) > 1:
                nodes[subject] = Node.from_parts(parts)

    def _separate_mentions(self, node: Node) -> None:
        """Give a node of its own to each mention that shares this node's IRI."""
        parts = split_reused(node)
        for number, part in enumerate(parts, 1):
            if number > 1:
                part.subject = _name_copy(node.subject, number)
            self.nodes[part.subject] = part
            if len(parts) > 1:
                repair = Repair(kind="reused-iri", where=part.find_ordinal(), subject=node.subject)
                self.repairs.append(repair)


def _name_copy(subject: str, number: int) -> str:
    if subject[0] == "_":
        return f"{subject}-nifcat-copy-{number}"
    separator = ";" if "#" in subject else "#"
    return f"{subject[:-1]}{separator}nifcat-copy={number}>"


def restore_written_name(subject: str) -> str:
    """The name that the file itself gave a node."""
    return _COPY_SUFFIX.sub("", subject)
