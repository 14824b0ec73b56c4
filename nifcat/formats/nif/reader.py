"""From the triples of a set to its corpus."""

import re
from collections import defaultdict
from functools import partial

from nifcat.corpus.links import is_well_known
from nifcat.corpus.model import Annotation, Corpus, Document, Origin, Segment
from nifcat.formats.nif.annotations import AnnotationReader
from nifcat.formats.nif.contexts import STRING_CLASSES, Context, Contexts, read_sole_integer
from nifcat.formats.nif.graph import Graph
from nifcat.formats.nif.nodes import Node
from nifcat.formats.offsets import Claim, place_spans
from nifcat.formats.policy import Reading
from nifcat.formats.source import get_stem
from nifcat.rdf import namespaces as ns
from nifcat.rdf.terms import Statement, read_value
from nifcat.runtime.errors import InputError
from nifcat.runtime.feedback import track

_OFFSETS_IN_IRI = re.compile(r"(?:char=|offset_)(\d{1,18})[,_](\d{1,18})>$")
_OF_SEGMENT = frozenset([ns.CONTEXT, ns.BEGIN, ns.END, ns.ANCHOR])
_OF_SET = ns.DERIVED | {ns.expand_term("nifcat:name")}
_SET_CLASS = (ns.TYPE, ns.expand_term("nifcat:AnnotationSet"))
_SPAN_SIGNS = frozenset([ns.CONTEXT, ns.LINK, ns.UNIT])


def read_graph(graph: Graph, name: str, reading: Reading) -> Corpus:
    reading.repairs.update(graph.count_repairs())
    return _Reader(graph, reading).read(name)


class _Reader:
    def __init__(self, graph: Graph, reading: Reading) -> None:
        self._graph = graph
        self._reading = reading
        self._contexts = Contexts(graph, reading)
        self._annotations = AnnotationReader(graph, reading)
        self._spans: set[str] = set()
        self._files_with_text = {d.file for d in self._contexts.documents if d.text is not None}

    def read(self, name: str) -> Corpus:
        set_iri = self._set_iri()
        by_document = self._spans_by_document()
        for spans in track("Placing mentions", by_document.values(), len(by_document)):
            self._fill(spans[0][0].document, spans)
        corpus = Corpus(name, self._contexts.documents, self._reading.vocabulary, set_iri)
        if set_iri and corpus.documents:
            # A set that declares itself may be a system that found nothing.
            self._reading.needs_annotations = False
        self._keep_the_rest(corpus)
        corpus.same_as = _same_as(corpus.descriptions)
        return corpus

    def _set_iri(self) -> str | None:
        """The set's own IRI. Two sets in one file are refused: merged, they would score wrongly."""
        graph = self._graph
        sets = [n for n in graph.nodes.values() if _SET_CLASS[1] in n[ns.TYPE]]
        by_file: dict[int, Node] = {}
        for node in sets:
            first = by_file.setdefault(id(graph.find_file(node)), node)
            if first is not node:
                raise InputError(
                    graph.place(node),
                    f"this file holds two annotation sets, {first.subject} and {node.subject}. "
                    "Give each set in a file of its own.",
                )
        names = {node.subject for node in sets} or graph.graph_names
        if len(graph.graph_names) > 1:
            self._reading.repairs["graphs-merged"] += len(graph.graph_names)
        return names.pop()[1:-1] if len(names) == 1 and min(names)[0] == "<" else None

    def _spans_by_document(self) -> dict[int, list[tuple[Context, Node]]]:
        nodes = self._graph.nodes
        candidates = [n for n in nodes.values() if not n.layout.present.isdisjoint(_SPAN_SIGNS)]
        units = {unit for node in candidates for unit in node[ns.UNIT]}
        by_document = defaultdict(list)
        for node in candidates:
            contexts = node.distinct(ns.CONTEXT)
            if len(contexts) == 1 and contexts[0][0] != '"':
                if contexts[0] in nodes or self._may_lack_text(node, contexts[0]):
                    context = self._contexts[contexts[0]]
                    by_document[id(context.document)].append((context, node))
            elif node.subject not in units and self._is_linked(node):
                self._skip(node, ns.CONTEXT, _count_problem(node, ns.CONTEXT, "an IRI"))
        return by_document

    def _is_linked(self, node: Node) -> bool:
        return bool(node[ns.LINK] or self._annotations.linked_units(node))

    def _may_lack_text(self, node: Node, context: str) -> bool:
        """A file of links alone is fine; one undescribed context among texts is a mistake."""
        file = self._graph.find_file(node)
        path = str(file.source.path) if file else None
        if path in self._files_with_text:
            if not self._is_linked(node):
                return False
            where = partial(self._graph.place, node, ns.CONTEXT)
            self._reading.doubt(where, f"the context {context} is not in the data")
        document = self._contexts[context].document
        if file and document.file is None:
            document.file, document.corpus = path, get_stem(file.source.path)
        return True

    def _skip(self, node: Node, predicate: str, problem: str) -> None:
        self._spans.add(node.subject)
        where = partial(self._graph.place, node, predicate)
        self._reading.skip(where, f"the mention {node.subject} {problem}")

    def _fill(self, document: Document, spans: list[tuple[Context, Node]]) -> None:
        claims, found = [], []
        for context, node in spans:
            units = self._annotations.linked_units(node) if ns.UNIT in node.layout.present else []
            linked = bool(units) or ns.LINK in node.layout.present
            if (linked or node.subject not in self._contexts) and (
                claim := self._claim(context, node, linked)
            ):
                claims.append(claim)
                found.append((context, node, units))
        placed = place_spans(
            claims, self._reading, lambda i: self._graph.place(found[i][1], ns.ANCHOR)
        )
        for (context, node, units), claim, offsets in zip(found, claims, placed, strict=True):
            if offsets or claim.linked:
                self._spans.add(node.subject)
            if offsets is None:
                continue
            begin, end = offsets[0] + context.shift, offsets[1] + context.shift
            if not claim.linked:
                rest = tuple(s for s in node.others(_OF_SEGMENT) if not _is_span_class(s))
                document.segments.append(Segment(begin, end, claim.anchor, node.subject, rest))
                continue
            annotations = self._annotations.read(node, units, begin, end, document.iri)
            anchor = claim.anchor
            if anchor is None and document.text is None and context.text is not None:
                anchor = context.text[offsets[0] : offsets[1]]
            if anchor and (document.text or "")[begin:end] not in (
                anchor,
                anchor.strip() or anchor,
            ):
                for annotation in annotations:
                    annotation.anchor = anchor
            if len(node[ns.ANCHOR]) > 1:
                _keep_anchors(annotations[0], node, anchor)
            document.annotations += annotations

    def _claim(self, context: Context, node: Node, linked: bool) -> Claim | None:
        begin, end = read_sole_integer(node, ns.BEGIN), read_sole_integer(node, ns.END)
        anchors = node[ns.ANCHOR] or node[ns.TEXT]
        anchor = read_value(anchors[0]) if anchors else None
        if begin is None or end is None:
            if not linked:
                return None
            in_iri = _OFFSETS_IN_IRI.search(node.subject)
            if not (in_iri and anchor and context.text) or node[ns.BEGIN] or node[ns.END]:
                predicate = ns.BEGIN if begin is None else ns.END
                self._skip(node, predicate, _count_problem(node, predicate, "an integer"))
                return None
            begin, end = int(in_iri[1]), int(in_iri[2])
            self._reading.repairs["offsets-from-iri"] += 1
        if (
            len(anchors) > 1
            and len(values := dict.fromkeys(map(read_value, anchors))) > 1
            and linked
        ):
            cause = f"the mention has several anchors, {' and '.join(map(repr, values)):.120}"
            self._reading.doubt(partial(self._graph.place, node, ns.ANCHOR), cause)
            at_offsets = (context.text or "")[begin:end]
            anchor = at_offsets if at_offsets in values else anchor
        if anchor and "\r\n" in anchor and context.text and "\r" not in context.text[begin:end]:
            anchor = anchor.replace("\r\n", "\n")
        return Claim(context.text, begin, end, anchor, linked, context.origin)

    def _keep_the_rest(self, corpus: Corpus) -> None:
        units, nil_names = self._annotations.units, self._annotations.nil_names
        for subject, node in self._graph.nodes.items():
            if subject in self._spans or subject in units or subject in self._contexts:
                continue
            statements = node.others(ns.DERIVED)
            if _SET_CLASS in statements:
                statements = tuple(s for s in node.others(_OF_SET) if s != _SET_CLASS)
            if statements:
                corpus.descriptions[nil_names.get(subject, subject)] = statements


def _is_span_class(statement: Statement) -> bool:
    return statement[0] == ns.TYPE and statement[1] in STRING_CLASSES - {
        ns.expand_term("nif:Phrase")
    }


def _count_problem(node: Node, predicate: str, kind: str) -> str:
    name, values = "nif:" + predicate[:-1].rpartition("#")[2], node.distinct(predicate)
    if len(values) > 1:
        return (
            f"has {len(values)} values for {name}, and the order of its statements does not "
            "tell which belong together"
        )
    return f"has a {name} that is not {kind}" if values else f"has no {name}"


def _keep_anchors(annotation: Annotation, node: Node, kept: str | None) -> None:
    origin = annotation.origin = annotation.origin or Origin()
    origin.span_statements += tuple(
        (ns.ANCHOR, a) for a in node[ns.ANCHOR] if read_value(a) != kept
    )


def _same_as(descriptions: dict[str, tuple[Statement, ...]]) -> dict[str, str]:
    """Where each local entity leads by `owl:sameAs`. Wikipedia wins if it leads to several."""
    targets = defaultdict(list)
    for subject, statements in descriptions.items():
        for predicate, value in statements:
            if predicate == ns.SAME_AS and subject[0] == value[0] == "<":
                one, other = sorted((subject[1:-1], value[1:-1]), key=is_well_known)
                if not is_well_known(one):
                    targets[one].append(other)
    followed = {}
    for local in targets:
        seen = [local]
        while (options := [t for t in targets.get(seen[-1], ()) if t not in seen]) and len(
            seen
        ) < 9:
            seen.append(min(options, key=lambda t: (not is_well_known(t), "wikidata" in t, t)))
        followed[local] = seen[-1]
    return followed
