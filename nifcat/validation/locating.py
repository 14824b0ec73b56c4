"""Giving each result its file, its line and the text around its span."""

from collections.abc import Callable, Collection, Mapping
from difflib import get_close_matches
from functools import cache, cached_property

from nifcat.corpus.vocabulary import Vocabulary
from nifcat.formats.nif.contexts import read_sole_integer
from nifcat.formats.nif.graph import Graph, restore_written_name
from nifcat.formats.nif.nodes import Node
from nifcat.rdf import namespaces as ns
from nifcat.rdf.terms import read_value
from nifcat.rdf.turtle import shorten
from nifcat.runtime.errors import Place
from nifcat.validation.findings import Excerpt, Finding
from nifcat.validation.rules import WHOLE_SET, Result, Rule, bundled_shapes

AROUND = 30
_USUAL = [ns.TEXT, ns.ANCHOR, ns.BEGIN, ns.END, ns.CONTEXT, ns.BROADER, ns.UNIT, ns.SENTENCE]
_USUAL += [ns.LINK, ns.CLASS, ns.CONFIDENCE, ns.expand_term("nif:Phrase")]
_USUAL_TERMS = {name.lower(): name for name in map(shorten, _USUAL)}


def with_suggestion(result: Result, vocabulary: Vocabulary) -> str:
    """The message, with the term that a misspelt one most probably means."""
    guess = None
    if result.rule == "unknown-category" and result.value:
        guess = vocabulary.nearest(result.value)
    elif result.rule == "unknown-nif-term":
        close = get_close_matches(shorten(f"<{result.value}>").lower(), _USUAL_TERMS, 1, 0.85)
        guess = _USUAL_TERMS[close[0]] if close else None
    return f"{result.message} Did you mean {guess}?" if guess else result.message


class Locator:
    """`places` gives the place of each node of a graph that was not parsed from a file."""

    def __init__(
        self, graph: Graph, whole: Place, places: Callable[[], Mapping[str, Place]] | None = None
    ) -> None:
        self._graph = graph
        self._whole = whole
        self._places = places and cache(places)
        self._text = cache(read_value)

    def findings(
        self, results: Collection[Result], rules: Mapping[str, Rule], vocabulary: Vocabulary
    ) -> list[Finding]:
        """A finding for each result, and for each repair of the reader's that breaks a rule."""
        suggest = cache(lambda result: with_suggestion(result, vocabulary))
        pending: list[tuple[Result, Node | None, int | Place]] = []
        for result in results:
            node, ordinal = self._triple(result)
            message = suggest(result._replace(node=""))
            where = self._whole if ordinal is None else ordinal
            if self._places:
                where = self._places().get(node.subject, self._whole) if node else self._whole
            pending.append((result._replace(message=message), node, where))
        for kind, subject, found, where in self._graph.repairs:
            if kind in rules:
                message = bundled_shapes()[kind].message({"found": found})
                pending.append((Result(kind, "", message), self._graph.nodes.get(subject), where))
        lines = self._graph.locate(where for *_, where in pending if isinstance(where, int))
        return [
            Finding(
                result.rule,
                rules[result.rule].severity,
                *(lines[where] if isinstance(where, int) else where),
                read_value(restore_written_name(node.subject)) if node else None,
                result.message,
                result.path,
                self._excerpt(node) if node else None,
            )
            for result, node, where in pending
        ]

    def _triple(self, result: Result) -> tuple[Node | None, int | None]:
        """The focus node, and the triple that is most to blame."""
        nodes = self._graph.nodes
        value, path = f"<{result.value}>", f"<{result.path}>"
        if result.node == WHOLE_SET[1:-1]:
            users = (n for n in nodes.values() if value in n.layout.present or value in n[ns.TYPE])
            node = next(users, None) if result.value else None
            return node, node.ordinal(value, value) if node else None
        node = nodes.get(result.node if result.node.startswith("_:") else f"<{result.node}>")
        if node is None:
            return None, None
        holders = [node, *(nodes[unit] for unit in node[ns.UNIT] if unit in nodes)]
        holder = next((n for n in holders if value in n.objects), node)
        written = next((o for o in holder.objects if read_value(o) == result.value), None)
        return node, holder.ordinal(path, written)

    @cached_property
    def _span_of(self) -> dict[str, Node]:
        return {unit: node for node in self._graph.nodes.values() for unit in node[ns.UNIT]}

    def _excerpt(self, node: Node) -> Excerpt | None:
        span = node if node[ns.CONTEXT] else self._span_of.get(node.subject, node)
        context = self._graph.nodes.get(next(iter(span[ns.CONTEXT]), ""))
        begin, end = read_sole_integer(span, ns.BEGIN), read_sole_integer(span, ns.END)
        if context is None or not context[ns.TEXT] or begin is None or end is None:
            return None
        text = self._text(context[ns.TEXT][0])
        if not 0 <= begin < min(end, len(text)):
            return None
        return Excerpt(
            text[max(0, begin - AROUND) : begin], text[begin:end], text[end : end + AROUND]
        )
