"""The annotations of a graph by document, read leniently, since the graph may have any fault."""

import re
from dataclasses import dataclass, field
from functools import cache
from typing import NamedTuple

from nifcat.corpus.links import NIL, normalize_link
from nifcat.corpus.vocabulary import Vocabulary
from nifcat.formats.nif.contexts import MAX_NESTING
from nifcat.formats.nif.graph import Graph
from nifcat.formats.nif.literals import read_sole_integer, read_truth
from nifcat.formats.nif.nodes import Node
from nifcat.rdf import namespaces as ns
from nifcat.rdf.terms import read_value

_BASE_FORM = ns.expand("fel:BaseFormClass")
_PROPER_FORM = ns.expand("fel:ProperForm")
_SENTENCE_END = re.compile(r"(^|[.!?:\n])[\s\"'“„«(]*$")
_WAYS_TO_STAND_BACK = frozenset([ns.RANK, ns.METONYMIC])


@dataclass(slots=True, eq=False)
class Entry:
    """One link on one span."""

    node: Node
    """The span or the unit that has the link."""
    link: str
    """As an N-Triples term."""
    entity: str
    begin: int
    """In the document's text."""
    end: int
    mention: tuple[str, int, int]
    """Its context and its offsets there, which its alternatives share."""
    words: str
    categories: tuple[str, ...]
    is_name: bool
    is_second_choice: bool
    """Whether it is ranked below another link, or is the metonymic one beside a literal one."""


@dataclass
class IndexedDocument:
    text: str | None
    """None unless every span is sure to be in its right place in it."""
    annotated: range
    """The offsets of the part that was meant to be annotated."""
    entries: list[Entry] = field(default_factory=list)


class _Context(NamedTuple):
    document: str
    shift: int
    text: str | None


class _Classes(NamedTuple):
    categories: tuple[str, ...]
    is_proper: bool | None
    """None if there is no base form to tell."""


def list_documents(
    graph: Graph, vocabulary: Vocabulary, same_as: dict[str, str]
) -> list[IndexedDocument]:
    """`same_as` has what each of the set's local entities stands for."""
    return _EntryReader(graph, vocabulary, same_as).read()


class _EntryReader:
    def __init__(self, graph: Graph, vocabulary: Vocabulary, same_as: dict[str, str]) -> None:
        self._nodes = graph.nodes
        self._vocabulary = vocabulary
        self._same_as = same_as
        self._documents: dict[str, IndexedDocument] = {}
        self._place_context = cache(self._place_context_anew)
        self._read_text = cache(self._read_text_anew)
        self._read_classes = cache(self._read_classes_anew)
        self._find_entity = cache(self._find_entity_anew)

    def read(self) -> list[IndexedDocument]:
        for node in self._nodes.values():
            present = node.layout.present
            if ns.CONTEXT in present and (ns.LINK in present or ns.UNIT in present):
                self._add_span(node)
        for document in self._documents.values():
            document.entries.sort(key=lambda entry: (entry.begin, entry.end, entry.link))
        return list(self._documents.values())

    def _add_span(self, span: Node) -> None:
        context_name = span[ns.CONTEXT][0]
        context = self._place_context(context_name, 0)
        document = self._documents.get(context.document) or self._start_document(context.document)
        begin, end = read_sole_integer(span, ns.BEGIN), read_sole_integer(span, ns.END)
        if begin is None or end is None or not 0 <= begin < end:
            document.text = None
            return
        in_text = (context.text or "")[begin:end]
        words = read_value(span[ns.ANCHOR][0]) if span[ns.ANCHOR] else in_text
        if words != in_text or len(words) != end - begin:
            document.text = None
        for holder, link in self._list_links(span):
            own = () if holder is span else holder[ns.TYPE] + holder[ns.CLASS]
            categories, is_proper = self._read_classes(own + span[ns.TYPE] + span[ns.CLASS])
            if is_proper is None:
                is_proper = _looks_like_name(words, (context.text or "")[max(0, begin - 4) : begin])
            entry = Entry(
                node=holder,
                link=link,
                entity=self._find_entity(link),
                begin=context.shift + begin,
                end=context.shift + end,
                mention=(context_name, begin, end),
                words=words.strip(),
                categories=categories,
                is_name=is_proper and bool(words.strip()),
                is_second_choice=_is_second_choice(holder),
            )
            document.entries.append(entry)

    def _list_links(self, span: Node) -> list[tuple[Node, str]]:
        """Each link with the node that has it. A span may repeat the links of its units."""
        holders = dict.fromkeys(span[ns.LINK], span)
        for unit in filter(None, map(self._nodes.get, span[ns.UNIT])):
            holders.update(dict.fromkeys(unit[ns.LINK], unit))
        # A blank node means NIL if it stands alone. Beside a real link, it is a placeholder.
        real = [(holder, link) for link, holder in holders.items() if link[0] != "_"]
        return real or [(holder, link) for link, holder in holders.items()]

    def _start_document(self, name: str) -> IndexedDocument:
        text, node = self._read_text(name), self._nodes.get(name)
        begin = read_sole_integer(node, ns.EVALUATION_BEGIN) if node else None
        end = read_sole_integer(node, ns.EVALUATION_END) if node else None
        annotated = range(begin or 0, len(text or "") if end is None else end)
        self._documents[name] = IndexedDocument(text, annotated)
        return self._documents[name]

    def _read_text_anew(self, name: str) -> str | None:
        node = self._nodes.get(name)
        return read_value(node[ns.TEXT][0]) if node and node[ns.TEXT] else None

    def _place_context_anew(self, name: str, depth: int) -> _Context:
        """A sentence counts as a document of its own unless it lies where it says that it does."""
        node, text = self._nodes.get(name), self._read_text(name)
        parents = node[ns.BROADER] or node[ns.CONTEXT] if node else ()
        begin = read_sole_integer(node, ns.BEGIN) if node else None
        if parents and parents[0] != name and begin is not None and depth < MAX_NESTING:
            parent = self._place_context(parents[0], depth + 1)
            if parent.text is None or (text and parent.text.startswith(text, begin)):
                return _Context(parent.document, parent.shift + begin, text)
        return _Context(name, 0, text)

    def _read_classes_anew(self, classes: tuple[str, ...]) -> _Classes:
        vocabulary = self._vocabulary
        found = (vocabulary.as_category(read_value(term)) for term in classes)
        categories = vocabulary.most_specific(c for c in found if c and c in vocabulary.categories)
        forms = vocabulary.within(categories, _BASE_FORM)
        is_proper = _PROPER_FORM in vocabulary.with_ancestors(forms) if forms else None
        return _Classes(categories, is_proper)

    def _find_entity_anew(self, link: str) -> str:
        address = read_value(link)
        return NIL if link[0] == "_" else normalize_link(self._same_as.get(address, address))


def _is_second_choice(holder: Node) -> bool:
    if holder.layout.present.isdisjoint(_WAYS_TO_STAND_BACK):
        return False
    return bool(read_truth(holder, ns.METONYMIC)) or (read_sole_integer(holder, ns.RANK) or 0) > 1


def _looks_like_name(words: str, before: str) -> bool:
    """For an annotation with no base form: whether it has a capital that only a name explains."""
    if words[1:] != words[1:].lower():
        return True
    if not words[:1].isupper():
        # A script without capitals gives no sign, so all its words are taken for names.
        return words[:1].isalpha() and not words[:1].islower()
    # At the start of a sentence, "They" and "The president" have a capital too.
    return not _SENTENCE_END.search(before) or (len(words) > 4 and " " not in words)
