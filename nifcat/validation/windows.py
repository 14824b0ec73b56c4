"""Windows: stand-in contexts that hold only the part of a long text that a span needs."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from pyoxigraph import Literal, NamedNode, Quad

from nifcat.formats.nif.nodes import Node
from nifcat.rdf import namespaces as ns
from nifcat.rdf.terms import read_value
from nifcat.validation.batch_terms import name_if_blank, to_store_iri
from nifcat.validation.stand_ins import WINDOW_START, Swap

LONG_TEXT = 2000
"""Only a text whose N-Triples term is longer gets windows. Below that they do not pay."""
STEP = 256
"""Windows begin and end at multiples of this, so that neighbouring spans share one."""
MARGIN = 1
"""The characters on each side of a span that a rule can rely on seeing."""

_POINTERS = (ns.CONTEXT, ns.BROADER)
"""The properties that lead to the text in which a node's offsets count."""
_NAMESPACE = "urn:nifcat:window:"

ReadNumber = Callable[[str], float | None]


class _Window(NamedTuple):
    text: str
    """The whole text."""
    start: int
    stop: int


def plan_window_swap(nodes: Sequence[Node], read_number: ReadNumber) -> Swap | None:
    """Point each node at a window, in place of each context of a batch that has a long text."""
    long_contexts = {
        node.subject: [read_value(name_if_blank(text)) for text in node[ns.TEXT]]
        for node in nodes
        if ns.TEXT in node.layout.present and max(map(len, node[ns.TEXT])) > LONG_TEXT
    }
    if not long_contexts:
        return None
    window_ids: dict[_Window, int] = {}
    lines = []
    for node in nodes:
        subject = name_if_blank(node.subject)
        for pointer in _POINTERS:
            for context in node[pointer]:
                # A node that is its own context is read only once, and so needs no window.
                texts = long_contexts.get(context, ()) if context != node.subject else ()
                for text in texts:
                    window_id = window_ids.setdefault(
                        _cut_window(text, node, read_number), len(window_ids)
                    )
                    lines.append(f"{subject} {pointer} <{_NAMESPACE}{window_id}> .")
    deletion = f"""
        DELETE {{ ?node ?pointer ?context }} WHERE {{
            VALUES ?context {{ {" ".join(map(name_if_blank, long_contexts))} }}
            ?node ?pointer ?context .
            FILTER(?pointer IN ({", ".join(_POINTERS)}) && !sameTerm(?node, ?context))
        }}"""
    return Swap(deletion=deletion, turtle="\n".join(lines), quads=_describe_windows(window_ids))


def _cut_window(text: str, span: Node, read_number: ReadNumber) -> _Window:
    # A faulty span may have any number of offsets, in any order, inside the text or not.
    begins = [number for number in map(read_number, span[ns.BEGIN]) if number is not None]
    ends = [number for number in map(read_number, span[ns.END]) if number is not None]
    low, high = min(begins or ends or [0]), max(begins + ends or [0])
    for own_text in span[ns.TEXT]:  # A sentence is as long as its text, whatever its end says.
        high = max(high, max(begins, default=0) + len(own_text))
    start = int(low - MARGIN) // STEP * STEP
    stop = (int(high + MARGIN) // STEP + 1) * STEP
    return _Window(text, start=min(max(start, 0), len(text)), stop=min(max(stop, 0), len(text)))


def _describe_windows(window_ids: dict[_Window, int]) -> list[Quad]:
    has_text, has_start = to_store_iri(ns.TEXT), NamedNode(ns.expand(WINDOW_START))
    quads = []
    for window, window_id in window_ids.items():
        name = NamedNode(f"{_NAMESPACE}{window_id}")
        quads.append(Quad(name, has_text, Literal(window.text[window.start : window.stop])))
        quads.append(Quad(name, has_start, Literal(window.start)))
    return quads
