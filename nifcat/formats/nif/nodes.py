"""A subject with its statements, in the order in which a file wrote them."""

from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from operator import itemgetter

from nifcat.rdf.terms import Statement

Terms = tuple[str, ...]


class Layout(dict[str | frozenset[str], Callable[[Terms], Terms]]):
    """A sequence of predicates. Files repeat a few, so each look-up is worked out only once.

    It maps a predicate to a function that picks that predicate's objects.
    """

    def __init__(self, predicates: Terms) -> None:
        self.predicates = predicates
        self.present = frozenset(predicates)

    def __missing__(self, key: str | frozenset[str]) -> Callable[[Terms], Terms]:
        if isinstance(key, str):
            found = [i for i, predicate in enumerate(self.predicates) if predicate == key]
        else:
            found = [i for i, predicate in enumerate(self.predicates) if predicate not in key]
        if len(found) > 1:
            self[key] = itemgetter(*found)
        else:
            self[key] = itemgetter(slice(found[0], found[0] + 1) if found else slice(0))
        return self[key]


layout_of = lru_cache(maxsize=4096)(Layout)


class Node:
    __slots__ = ("layout", "objects", "start", "subject")

    def __init__(
        self, subject: str, layout: Layout, objects: Terms, start: int | Sequence[int]
    ) -> None:
        self.subject = subject
        self.layout = layout
        self.objects = objects
        self.start = start
        """The ordinal of its first triple in the set, or of each if they are not adjacent."""

    @classmethod
    def of(cls, subject: str, triples: Iterable[tuple[str, str, int]]) -> "Node":
        predicates, objects, ordinals = zip(*triples, strict=True)
        return cls(subject, layout_of(predicates), objects, ordinals)

    def __getitem__(self, predicate: str) -> Terms:
        return self.layout[predicate](self.objects)

    def distinct(self, predicate: str) -> Terms:
        values = self.layout[predicate](self.objects)
        return tuple(dict.fromkeys(values)) if len(values) > 1 else values

    def others(self, known: frozenset[str]) -> tuple[Statement, ...]:
        """The statements whose predicates are not in `known`."""
        if self.layout.present <= known:
            return ()
        pick = self.layout[known]
        return tuple(zip(pick(self.layout.predicates), pick(self.objects), strict=True))

    def triples(self) -> Iterable[tuple[str, str, int]]:
        """Each predicate and object, with the triple's ordinal."""
        start = self.start
        ordinals = range(start, start + len(self.objects)) if isinstance(start, int) else start
        return zip(self.layout.predicates, self.objects, ordinals, strict=True)

    def ordinal(self, predicate: str | None = None, value: str | None = None) -> int:
        """The ordinal of the triple that best fits a predicate and a value."""
        return max(self.triples(), key=lambda t: (t[0] == predicate) + (t[1] == value))[2]
