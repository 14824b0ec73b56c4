"""From the triples of a set to its corpus."""

from collections import defaultdict
from functools import cache, partial
from typing import NamedTuple

from nifcat.corpus.model import Annotation, Corpus, Document, Origin, Segment
from nifcat.corpus.naming import TYPES, make_type_base
from nifcat.corpus.words import Span
from nifcat.formats.nif.annotations import AnnotationReader
from nifcat.formats.nif.contexts import STRING_CLASSES, Context, Contexts
from nifcat.formats.nif.graph import Graph
from nifcat.formats.nif.literals import read_sole_integer, read_truth
from nifcat.formats.nif.local_entities import follow_local_entities
from nifcat.formats.nif.names import read_offsets_in_name
from nifcat.formats.nif.nodes import Node
from nifcat.formats.offsets import Claim, place_spans
from nifcat.formats.policy import Reading
from nifcat.formats.source import get_stem
from nifcat.rdf import namespaces as ns
from nifcat.rdf import turtle
from nifcat.rdf.terms import read_value
from nifcat.runtime.errors import InputError
from nifcat.runtime.feedback import track

_KNOWN_OF_SEGMENT = frozenset([ns.CONTEXT, ns.BEGIN, ns.END, ns.ANCHOR])
_KNOWN_OF_SET = ns.DERIVED | {ns.expand_term("nifcat:name"), ns.OMITS_EMPTY, ns.BASE}
_SET_CLASS = ns.expand_term("nifcat:AnnotationSet")
_SIGNS_OF_A_SPAN = frozenset([ns.CONTEXT, ns.LINK, ns.UNIT])
_WRITERS_CLASSES = {(ns.TYPE, name) for name in STRING_CLASSES - {ns.expand_term("nif:Phrase")}}
"""The classes that the writer gives a segment anyway."""


class _SpanNode(NamedTuple):
    node: Node
    context: Context
    units: list[Node]
    """Those of its units that have a link."""


def read_graph(graph: Graph, name: str, reading: Reading) -> Corpus:
    reading.repairs.update(graph.count_repairs())
    return _Reader(graph, reading).read(name)


class _Reader:
    def __init__(self, graph: Graph, reading: Reading) -> None:
        self._graph = graph
        self._reading = reading
        self._contexts = Contexts(graph, reading)
        self._annotations = AnnotationReader(graph, reading)
        self._consumed: set[str] = set()
        """The nodes that became mentions or segments, or were skipped."""
        self._unplaced_elsewhere = Document("")
        """Counts the skipped mentions whose document is not known."""
        self._files_with_text = {d.file for d in self._contexts.documents if d.text is not None}

    def read(self, name: str) -> Corpus:
        set_nodes = self._find_set_nodes()
        corpus = Corpus(name, self._contexts.documents, self._reading.vocabulary)
        corpus.stated_iri = self._choose_set_iri(set_nodes)
        corpus.omits_empty_documents = any(read_truth(node, ns.OMITS_EMPTY) for node in set_nodes)
        by_document = self._group_spans()
        for spans in track("Placing mentions", by_document.values(), len(by_document)):
            self._fill_document(spans[0].context.document, spans)
        if corpus.documents:
            corpus.documents[0].unplaced += self._unplaced_elsewhere.unplaced
        if corpus.stated_iri and corpus.documents:
            # A set that declares itself may be a system that found nothing.
            self._reading.needs_annotations = False
        bases = {read_value(base) for node in set_nodes for base in node[ns.BASE]}
        for base in bases:
            _restore_types(corpus, base)
        corpus.base = bases.pop() if corpus.stated_iri and len(bases) == 1 else None
        self._keep_other_nodes(corpus)
        corpus.same_as = follow_local_entities(corpus.descriptions)
        return corpus

    def _find_set_nodes(self) -> list[Node]:
        """Two sets in one file are refused, because merged they would score wrongly."""
        graph = self._graph
        sets = [node for node in graph.nodes.values() if _SET_CLASS in node[ns.TYPE]]
        by_file: dict[int, Node] = {}
        for node in sets:
            first = by_file.setdefault(id(graph.find_file(node)), node)
            if first is not node:
                raise InputError(
                    graph.place(node),
                    f"this file holds two annotation sets, {first.subject} and {node.subject}. "
                    "Give each set in a file of its own.",
                )
        return sets

    def _choose_set_iri(self, set_nodes: list[Node]) -> str | None:
        """The IRI of the one set that the data declares, or else of its one named graph."""
        graph_names = self._graph.graph_names
        if len(graph_names) > 1:
            self._reading.repairs["graphs-merged"] += len(graph_names)
        names = [node.subject for node in set_nodes] or list(graph_names)
        return names[0][1:-1] if len(names) == 1 and names[0][0] == "<" else None

    def _group_spans(self) -> dict[int, list[_SpanNode]]:
        """The nodes that point into a context, by the `id` of its document."""
        nodes = self._graph.nodes
        spans = [n for n in nodes.values() if not n.layout.present.isdisjoint(_SIGNS_OF_A_SPAN)]
        unit_names = {unit for node in spans for unit in node[ns.UNIT]}
        by_document = defaultdict(list)
        for node in spans:
            contexts, units = node.distinct(ns.CONTEXT), self._annotations.list_linked_units(node)
            is_linked = bool(units) or ns.LINK in node.layout.present
            if len(contexts) == 1 and contexts[0][0] != '"':
                if contexts[0] in nodes or self._admit_missing(contexts[0], node, is_linked):
                    context = self._contexts[contexts[0]]
                    by_document[id(context.document)].append(_SpanNode(node, context, units))
            elif is_linked and node.subject not in unit_names:
                self._skip(node, ns.CONTEXT, "an IRI", self._unplaced_elsewhere)
        return by_document

    def _admit_missing(self, context: str, span: Node, is_linked: bool) -> bool:
        """A file of links alone is fine, but one undescribed context among texts is a mistake."""
        file = self._graph.find_file(span)
        path = str(file.source.path) if file else None
        if path in self._files_with_text:
            if not is_linked:
                return False
            locate = partial(self._graph.place, span, ns.CONTEXT)
            self._reading.doubt(locate, f"the context {context} is not in the data")
        document = self._contexts[context].document
        if file and document.file is None:
            document.file, document.corpus = path, get_stem(file.source.path)
        return True

    def _skip(self, node: Node, predicate: str, expected: str, document: Document) -> None:
        """Skip a mention that lacks exactly one value of the `expected` kind for a predicate."""
        name, count = turtle.shorten(predicate), len(node.distinct(predicate))
        if count > 1:
            problem = (
                f"has {count} values for {name}, and the order of its statements does not tell "
                "which belong together"
            )
        else:
            problem = f"has a {name} that is not {expected}" if count else f"has no {name}"
        self._consumed.add(node.subject)
        locate = partial(self._graph.place, node, predicate)
        self._reading.skip(locate, f"the mention {node.subject} {problem}", document)

    def _fill_document(self, document: Document, spans: list[_SpanNode]) -> None:
        claimants, claims = [], []
        for span in spans:
            if claim := self._read_claim(span):
                claimants.append(span)
                claims.append(claim)
        placed = place_spans(
            claims,
            document,
            self._reading,
            lambda i: self._graph.place(claimants[i].node, ns.ANCHOR),
        )
        for span, claim, offsets in zip(claimants, claims, placed, strict=True):
            if offsets or claim.linked:
                self._consumed.add(span.node.subject)
            if offsets and claim.linked:
                document.annotations += self._read_mention(span, claim, offsets)
            elif offsets:
                document.segments.append(_make_segment(span, claim, offsets))
        self._annotations.connect_parts()

    def _read_claim(self, span: _SpanNode) -> Claim | None:
        node, context, units = span
        is_linked = bool(units) or ns.LINK in node.layout.present
        if not is_linked and node.subject in self._contexts:
            return None
        anchors = node[ns.ANCHOR] or node[ns.TEXT]
        anchor = read_value(anchors[0]) if anchors else None
        begin, end = read_sole_integer(node, ns.BEGIN), read_sole_integer(node, ns.END)
        if begin is None or end is None:
            recovered = self._recover_offsets(span, anchor) if is_linked else None
            if recovered is None:
                return None
            begin, end = recovered
        if is_linked and len(anchors) > 1:
            anchor = self._choose_anchor(node, anchors, (context.text or "")[begin:end])
        if anchor and "\r\n" in anchor and context.text and "\r" not in context.text[begin:end]:
            anchor = anchor.replace("\r\n", "\n")
        return Claim(context.text, begin, end, anchor, is_linked, context.origin)

    def _recover_offsets(self, span: _SpanNode, anchor: str | None) -> Span | None:
        """The offsets in a mention's IRI serve if it states none, and an anchor can check them."""
        node, context, _ = span
        in_name = read_offsets_in_name(node.subject)
        if in_name and anchor and context.text and not (node[ns.BEGIN] or node[ns.END]):
            self._reading.repairs["offsets-from-iri"] += 1
            return in_name
        faulty = ns.BEGIN if read_sole_integer(node, ns.BEGIN) is None else ns.END
        self._skip(node, faulty, "an integer", context.document)
        return None

    def _choose_anchor(self, node: Node, anchors: tuple[str, ...], at_offsets: str) -> str:
        values = list(dict.fromkeys(map(read_value, anchors)))
        if len(values) > 1:
            cause = f"the mention has several anchors, {' and '.join(map(repr, values)):.120}"
            self._reading.doubt(partial(self._graph.place, node, ns.ANCHOR), cause)
        return at_offsets if at_offsets in values else values[0]

    def _read_mention(self, span: _SpanNode, claim: Claim, offsets: Span) -> list[Annotation]:
        """`offsets` count from the start of the span's context, which may be a sentence."""
        node, context, units = span
        document, anchor = context.document, claim.anchor
        begin, end = offsets[0] + context.shift, offsets[1] + context.shift
        annotations = self._annotations.read(node, units, (begin, end), document)
        if anchor is None and document.text is None and context.text is not None:
            anchor = context.text[offsets[0] : offsets[1]]
        # An annotation keeps its anchor only where the document's text does not give it.
        if anchor and (document.text or "")[begin:end] not in (anchor, anchor.strip() or anchor):
            for annotation in annotations:
                annotation.anchor = anchor
        if len(node[ns.ANCHOR]) > 1:
            origin = annotations[0].origin = annotations[0].origin or Origin()
            unused = [value for value in node[ns.ANCHOR] if read_value(value) != anchor]
            origin.span_statements += tuple((ns.ANCHOR, value) for value in unused)
        return annotations

    def _keep_other_nodes(self, corpus: Corpus) -> None:
        units, nil_names = self._annotations.consumed, self._annotations.nil_names
        for subject, node in self._graph.nodes.items():
            if subject in self._consumed or subject in units or subject in self._contexts:
                continue
            statements = node.others(ns.DERIVED)
            if _SET_CLASS in node[ns.TYPE]:
                others = node.others(_KNOWN_OF_SET)
                statements = tuple(s for s in others if s != (ns.TYPE, _SET_CLASS))
            if statements:
                corpus.descriptions[nil_names.get(subject, subject)] = statements


def _restore_types(corpus: Corpus, base: str) -> None:
    """Know the entity types that were minted under a base by their plain names again."""
    minted = make_type_base(base)

    @cache
    def restore(types: tuple[str, ...]) -> tuple[str, ...]:
        names = (TYPES + t.removeprefix(minted) if t.startswith(minted) else t for t in types)
        return tuple(sorted(names))

    for annotation in corpus.annotations():
        annotation.types = restore(annotation.types)
    for segment in (s for d in corpus.documents for s in d.segments if s.has_entity_type):
        segment.statements = tuple(
            (
                predicate,
                value.replace(f"<{minted}", f"<{TYPES}", 1) if predicate == ns.CLASS else value,
            )
            for predicate, value in segment.statements
        )


def _make_segment(span: _SpanNode, claim: Claim, offsets: Span) -> Segment:
    node, context, _ = span
    return Segment(
        begin=offsets[0] + context.shift,
        end=offsets[1] + context.shift,
        anchor=claim.anchor,
        name=node.subject,
        statements=tuple(s for s in node.others(_KNOWN_OF_SEGMENT) if s not in _WRITERS_CLASSES),
    )
