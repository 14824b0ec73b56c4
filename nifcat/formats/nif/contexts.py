"""Which nodes of a graph are documents, and where their sentences lie in them."""

from collections import Counter
from functools import partial
from typing import NamedTuple

from nifcat.corpus.model import Document, Segment
from nifcat.corpus.naming import name_to_iri
from nifcat.formats.nif.graph import Graph
from nifcat.formats.nif.literals import read_sole_integer
from nifcat.formats.nif.nodes import Node
from nifcat.formats.offsets import Claim, place_spans
from nifcat.formats.policy import Reading
from nifcat.formats.source import get_stem
from nifcat.rdf import namespaces as ns
from nifcat.rdf.terms import Statement, read_language, read_value
from nifcat.runtime.errors import InputError

MAX_NESTING = 50

STRING_CLASSES = frozenset(
    ns.expand_term(f"nif:{name}")
    for name in ("String", "Context", "RFC5147String", "OffsetBasedString", "Phrase")
)
"""Classes that the writer chooses for itself."""
_NIF_CONTEXT = ns.expand_term("nif:Context")
_PLACING = frozenset([ns.TYPE, ns.TEXT, ns.BEGIN, ns.END]) | ns.DERIVED
_OF_DOCUMENT = _PLACING | {
    ns.CORPUS,
    ns.DOCUMENT_ID,
    ns.PROTOCOL,
    ns.UNPLACED,
    ns.EVALUATION_BEGIN,
    ns.EVALUATION_END,
}
_OF_SENTENCE = _PLACING | {ns.BROADER, ns.CONTEXT, ns.ANCHOR}


class Context(NamedTuple):
    """A text that offsets point into: a document, or a part of one that starts at `shift`."""

    document: Document
    shift: int
    text: str | None
    origin: int = 0
    """The begin index that the text states for itself."""


def list_other_classes(node: Node) -> tuple[Statement, ...]:
    return tuple((ns.TYPE, c) for c in node.distinct(ns.TYPE) if c not in STRING_CLASSES)


def _stands_as_context(node: Node, broader_contexts: set[str]) -> bool:
    """Whether the node is a context in its own right, and not a mention that is typed as one."""
    present = node.layout.present
    if ns.CONTEXT in present and ns.BROADER not in present:
        return False
    return ns.TEXT in present or (
        _NIF_CONTEXT in node[ns.TYPE]
        and node.subject not in broader_contexts
        and present.isdisjoint((ns.LINK, ns.UNIT, ns.ANCHOR))
    )


class Contexts(dict[str, Context]):
    """The context for each term, worked out when it is first asked for."""

    def __init__(self, graph: Graph, reading: Reading) -> None:
        self.documents: list[Document] = []
        self._graph = graph
        self._reading = reading
        self._depth = 0
        self._restored: set[tuple[str | None, str]] = set()
        parts = [node for node in graph.nodes.values() if ns.BROADER in node.layout.present]
        self._starts = Counter((n[ns.BROADER][0], read_sole_integer(n, ns.BEGIN)) for n in parts)
        """How many parts of each broader context state each begin index."""
        broader = {parent for parent, _ in self._starts}
        # A text is a document even if no mention points to it, so each is looked up once now.
        for node in graph.nodes.values():
            if _stands_as_context(node, broader):
                self[node.subject]

    def __missing__(self, term: str) -> Context:
        node = self._graph.nodes.get(term)
        if node is None:
            context = Context(self._add(Document(self._name_document(term))), 0, None)
        else:
            self._depth += 1
            if self._depth > MAX_NESTING:
                raise InputError(
                    self._graph.place(node),
                    f"contexts lie inside each other in a circle, or over {MAX_NESTING} deep. "
                    "Correct nif:broaderContext.",
                )
            text = self._read_text(node)
            context = self._read_as_part(node, text) or self._read_as_document(node, text)
            self._depth -= 1
        self[term] = context
        return context

    def _name_document(self, term: str) -> str:
        return term[1:-1] if term[0] == "<" else f"{ns.DOCUMENTS}unnamed-{len(self.documents) + 1}"

    def _add(self, document: Document) -> Document:
        self.documents.append(document)
        return document

    def _read_text(self, node: Node) -> str | None:
        texts = list(dict.fromkeys(map(read_value, node[ns.TEXT] or node[ns.ANCHOR])))
        if len(texts) > 1:
            cause = f"the context {node.subject} has {len(texts)} different texts"
            self._reading.doubt(partial(self._graph.place, node, ns.TEXT), cause)
        if not texts:
            return None
        text = texts[0]
        if "\r\n" in text:
            # Saving a file on Windows changes the line ends inside its long strings too.
            plain = text.replace("\r\n", "\n")
            if read_sole_integer(node, ns.END) == (read_sole_integer(node, ns.BEGIN) or 0) + len(
                plain
            ):
                return plain
        return text

    def _read_as_part(self, node: Node, text: str | None) -> Context | None:
        parents = [p for p in node.distinct(ns.BROADER) or node[ns.CONTEXT] if p != node.subject]
        begin = read_sole_integer(node, ns.BEGIN)
        # Siblings that all start at 0 state their own length, not their place.
        if len(parents) != 1 or begin is None or (begin == 0 and self._starts[parents[0], 0] > 1):
            return None
        parent = self[parents[0]]
        end = begin + len(text) if text is not None else read_sole_integer(node, ns.END) or begin
        if text and parent.text is not None and parent.text[begin:end] != text:
            claim = Claim(parent.text, begin, end, text)
            (offsets,) = place_spans(
                [claim], parent.document, self._reading, lambda _: self._graph.place(node, ns.BEGIN)
            )
            if offsets is None:
                return None
            begin, end = offsets
        if text is None and parent.text is not None:
            text = parent.text[begin:end]
        shift = parent.shift + begin
        statements = list_other_classes(node) or ((ns.TYPE, ns.SENTENCE),)
        if not (node[ns.LINK] or node[ns.UNIT]):
            statements += node.others(_OF_SENTENCE)
        segment = Segment(shift, shift + end - begin, text, node.subject, statements)
        parent.document.segments.append(segment)
        return Context(parent.document, shift, text, begin)

    def _read_as_document(self, node: Node, text: str | None) -> Context:
        document = self._add(Document(self._name_document(node.subject), text))
        document.language = read_language(node[ns.TEXT][0]) if node[ns.TEXT] else None
        document.corpus = next(map(read_value, node[ns.CORPUS]), None)
        if file := self._graph.find_file(node):
            document.file = str(file.source.path)
            document.corpus = document.corpus or get_stem(file.source.path)
        if node[ns.DOCUMENT_ID]:
            self._restore_id(document, read_value(node[ns.DOCUMENT_ID][0]))
        begin, end = (read_sole_integer(node, p) for p in (ns.EVALUATION_BEGIN, ns.EVALUATION_END))
        if begin is not None and end is not None:
            document.evaluation_span = begin, end
        if node[ns.PROTOCOL]:
            document.protocol = self._read_protocol(node)
        document.unplaced = max(0, read_sole_integer(node, ns.UNPLACED) or 0)
        # A mention of the whole text can share the context's IRI. Its statements are the mention's.
        if not (node[ns.LINK] or node[ns.UNIT]):
            known = _OF_DOCUMENT if text is not None else _OF_DOCUMENT - {ns.BEGIN, ns.END}
            document.statements = list_other_classes(node) + node.others(known)
        return Context(document, 0, text, read_sole_integer(node, ns.BEGIN) or 0)

    def _restore_id(self, document: Document, document_id: str) -> None:
        """Know a document with a minted IRI by its id again, as the files of other sets do."""
        if (document.corpus, document_id) not in self._restored:
            self._restored.add((document.corpus, document_id))
            document.minted_iri = document.iri
            document.iri = name_to_iri(document_id, ns.DOCUMENTS)

    def _read_protocol(self, node: Node) -> str:
        protocols = self._reading.vocabulary.protocols.values()
        stated = node.distinct(ns.PROTOCOL)
        for protocol in protocols:
            if stated == (f"<{protocol.iri}>",):
                return protocol.name
        choices = ", ".join(ns.abbreviate(protocol.iri) for protocol in protocols)
        cause = f"the protocol of {node.subject} must be one of {choices}."
        raise InputError(self._graph.place(node, ns.PROTOCOL), cause)
