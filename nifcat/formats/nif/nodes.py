"""A subject with its statements, in the order in which a file wrote them.

A triple's ordinal is its position among all the triples of a set, counted from 0. It is kept in
place of a line number, which the parser does not give.
"""

from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from operator import itemgetter
from typing import NamedTuple

from nifcat.rdf.terms import Statement

Terms = tuple[str, ...]
_Picker = Callable[[Terms], Terms]


class NumberedStatement(NamedTuple):
    predicate: str
    value: str
    ordinal: int


class Layout(dict[str | frozenset[str], _Picker]):
    """The predicates of a node, in order. Most nodes of a file share one of a few layouts.

    `layout[predicate]` is a function that picks that predicate's objects out of a node's objects.
    `layout[predicates]`, with a frozenset, picks the objects of all the other predicates. Each
    function is made on first use, and this class is a dict so that later uses run no Python code.
    """

    def __init__(self, predicates: Terms) -> None:
        self.predicates = predicates
        self.present = frozenset(predicates)

    def __missing__(self, key: str | frozenset[str]) -> _Picker:
        if isinstance(key, str):
            positions = [i for i, predicate in enumerate(self.predicates) if predicate == key]
        else:
            positions = [i for i, predicate in enumerate(self.predicates) if predicate not in key]
        self[key] = _make_picker(positions)
        return self[key]


def _make_picker(positions: list[int]) -> _Picker:
    if len(positions) > 1:
        return itemgetter(*positions)
    # Given one position, itemgetter would return the bare item. A slice gives a tuple.
    return itemgetter(slice(positions[0], positions[0] + 1) if positions else slice(0))


@lru_cache(maxsize=4096)
def get_layout(predicates: Terms) -> Layout:
    """The one shared layout for these predicates."""
    return Layout(predicates)


class Node:
    """A subject. `node[predicate]` gives the objects of that predicate, as N-Triples terms."""

    __slots__ = ("layout", "objects", "start", "subject")

    def __init__(
        self, subject: str, layout: Layout, objects: Terms, start: int | Sequence[int]
    ) -> None:
        self.subject = subject
        self.layout = layout
        self.objects = objects
        """One object for each predicate of the layout."""
        self.start = start
        """The ordinal of its first triple, or of each of them if they are not adjacent."""

    @classmethod
    def from_statements(cls, subject: str, statements: Iterable[NumberedStatement]) -> "Node":
        predicates, objects, ordinals = zip(*statements, strict=True)
        return cls(subject, get_layout(predicates), objects, ordinals)

    @classmethod
    def from_parts(cls, parts: Sequence["Node"]) -> "Node":
        """One node with the statements of several that have the same subject."""
        predicates = tuple(predicate for part in parts for predicate in part.layout.predicates)
        objects = tuple(value for part in parts for value in part.objects)
        ordinals = tuple(ordinal for part in parts for ordinal in part.ordinals)
        return cls(parts[0].subject, get_layout(predicates), objects, ordinals)

    def __getitem__(self, predicate: str) -> Terms:
        return self.layout[predicate](self.objects)

    @property
    def ordinals(self) -> Sequence[int]:
        """The ordinal of each of its triples."""
        start = self.start
        return range(start, start + len(self.objects)) if isinstance(start, int) else start

    def distinct(self, predicate: str) -> Terms:
        """The objects of a predicate, each once."""
        values = self.layout[predicate](self.objects)
        return tuple(dict.fromkeys(values)) if len(values) > 1 else values

    def others(self, known: frozenset[str]) -> tuple[Statement, ...]:
        """The statements whose predicates are not in `known`."""
        if self.layout.present <= known:
            return ()
        pick = self.layout[known]
        return tuple(zip(pick(self.layout.predicates), pick(self.objects), strict=True))

    def list_statements(self) -> list[NumberedStatement]:
        return list(map(NumberedStatement, self.layout.predicates, self.objects, self.ordinals))

    def find_ordinal(self, predicate: str | None = None, value: str | None = None) -> int:
        """The ordinal of the first triple with both of these, else with either, else of any."""
        matches = [
            (own_predicate == predicate) + (own_value == value)
            for own_predicate, own_value in zip(self.layout.predicates, self.objects, strict=True)
        ]
        return self.ordinals[matches.index(max(matches))]


def read_datatype(literal: str) -> str | None:
    """The IRI after the `^^` of a literal, if it has one."""
    suffix = literal[literal.rindex('"') + 1 :]
    return suffix.removeprefix("^^<").removesuffix(">") if suffix.startswith("^^") else None
