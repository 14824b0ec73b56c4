"""Slices by what gold labels are: their entity type, or their combination of categories.

To the queries, a slice is one more category. So is each pair of a slice and a real category.
"""

from nifcat.corpus.model import Annotation, Corpus
from nifcat.rdf import namespaces as ns
from nifcat.rdf.terms import get_local_name, read_value

_BASE = "urn:nifcat:slice:"
_TYPING_PREDICATES = (ns.expand_term("fel:entityType"), ns.TYPE)


def make_slice_class(number: int, category: str = "") -> str:
    """The class of the labels in a slice, or of those among them that have a category."""
    return f"{_BASE}{number}:{category}"


class LabelSlices:
    def __init__(self, gold: Corpus, *, by_type: bool) -> None:
        self.numbers: dict[str, int] = {}
        """The number of each slice that has been met so far, by its name."""
        self._gold = gold
        self._by_type = by_type

    def list_classes(self, label: Annotation) -> tuple[str, ...]:
        names = self._list_types(label) if self._by_type else [self._name_combination(label)]
        numbers = [self.numbers.setdefault(name or "(none)", len(self.numbers)) for name in names]
        return tuple(make_slice_class(n, c) for n in numbers for c in ("", *label.categories))

    def _list_types(self, label: Annotation) -> list[str]:
        """The label's own types, or else those that the data gives its entity."""
        about_entity = self._gold.descriptions.get(f"<{label.link}>", ())
        types = label.types or [read_value(v) for p, v in about_entity if p in _TYPING_PREDICATES]
        return sorted(set(map(get_local_name, types))) or [""]

    def _name_combination(self, label: Annotation) -> str:
        return ", ".join(map(self._gold.vocabulary.label, label.categories))
