"""The dimensions and categories, as the ontology states them."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from difflib import get_close_matches
from functools import cache
from pathlib import Path
from urllib.parse import unquote

from pyoxigraph import RdfFormat, parse

from nifcat.rdf.namespaces import PREFIXES, expand
from nifcat.rdf.terms import get_local_name
from nifcat.runtime.digests import digest
from nifcat.runtime.errors import InputError, Place, SettingError
from nifcat.runtime.output import StrPath
from nifcat.runtime.resources import ONTOLOGY

ANNOTATION = expand("nifcat:Annotation")
GRAPH = "urn:nifcat:vocabulary"
_CATEGORY_NAMESPACES = (PREFIXES["fel"], PREFIXES["el"])


@dataclass(frozen=True)
class Category:
    iri: str
    name: str
    """The local name of the IRI, such as `FullProperForm`."""
    label: str
    dimension: str
    """The label of its dimension."""
    strict: bool
    spellings: tuple[str, ...]
    """The IRIs of its older tags."""


@dataclass(frozen=True)
class Dimension:
    iri: str
    label: str
    categories: tuple[Category, ...]


def fold_name(name: str) -> str:
    return re.sub(r"[\W_]+", "", name).casefold()


class Vocabulary:
    """The bundled ontology, extended by any Turtle `modules`."""

    def __init__(self, *modules: StrPath) -> None:
        self.files = (ONTOLOGY, *map(Path, modules))
        self._values: dict[tuple[str, str], list[str]] = defaultdict(list)
        self._texts: list[str] = []
        for file in self.files:
            self._load(file)
        members = defaultdict(list)
        for (subject, predicate), values in self._values.items():
            if predicate == expand("nifcat:dimension"):
                members[values[0]].append(subject)
        self.dimensions = tuple(
            Dimension(d, self.label(d), tuple(self._category(c, d) for c in self._sort(members[d])))
            for d in self._sort(members)
        )
        self.categories = {c.iri: c for d in self.dimensions for c in d.categories}
        self._dimension_of = {c.iri: d.iri for d in self.dimensions for c in d.categories}
        self._specific: dict[tuple[str, ...], tuple[str, ...]] = {}
        self._ancestors = {c: self._ancestors_of(c) for c in self.categories}
        self._groups = {group for above in self._ancestors.values() for group in above}
        self._by_tag = {get_local_name(s): c for c in self.categories.values() for s in c.spellings}
        self._by_name = self._index_names()

    def values(self, subject: str, predicate: str) -> list[str]:
        return self._values.get((subject, expand(predicate)), [])

    def label(self, subject: str) -> str:
        return next(iter(self.values(subject, "rdfs:label")), get_local_name(subject))

    def name(self, category: str) -> str:
        return unquote(get_local_name(category))

    def as_category(self, address: str) -> str | None:
        """The category that a class in the data stands for, or None if it is an entity type.

        An unknown `fel:` or `el:` term is kept as it is, for `validate` to report.
        """
        if address in self.categories or address in self._groups:
            return address
        # Files that do declare el: give it namespaces of their own choosing.
        if category := self._by_tag.get(get_local_name(address)):
            return category.iri
        return address if address.startswith(_CATEGORY_NAMESPACES) else None

    def find(self, name: str) -> str | None:
        """The IRI for a label, a `fel:` name, an `el:` tag or an IRI, in any letter case."""
        return self._by_name.get(fold_name(get_local_name(name.strip())))

    def require(self, name: str) -> str:
        if found := self.find(name):
            return found
        guess = self.nearest(name)
        hint = f" Did you mean {guess}?" if guess else ""
        raise SettingError(f"{name!r} is not a category.{hint}")

    def nearest(self, name: str) -> str | None:
        """The category that a mistyped name most probably means."""
        close = get_close_matches(fold_name(get_local_name(name)), self._by_name, 1)
        return get_local_name(self._by_name[close[0]]) if close else None

    def within(self, categories: Iterable[str], dimension: str) -> list[str]:
        """Those of the categories that belong to the dimension with this IRI."""
        return [c for c in categories if self._dimension_of.get(c) == dimension]

    def terms(self) -> list[str]:
        """The IRIs of all the terms that have a definition."""
        return [term for term, predicate in self._values if predicate == expand("skos:definition")]

    def graphs(self) -> dict[str, str]:
        """The Turtle of the ontology, and of any modules, by the name of its graph in a store."""
        graphs = {GRAPH: self._texts[0]}
        if len(self._texts) > 1:
            unspelt = [c for c in self.categories if c not in self.values(c, "nifcat:spelling")]
            spellings = [f"<{c}> <{expand('nifcat:spelling')}> <{c}> ." for c in unspelt]
            text = "\n".join([*self._texts[1:], *spellings, ""])
            graphs[f"{GRAPH}:{digest(text)}"] = text
        return graphs

    def turtle(self) -> str:
        return "\n".join(self.graphs().values())

    def with_ancestors(self, categories: Iterable[str]) -> list[str]:
        """The categories and their superclasses, so that queries need no reasoner."""
        return list(dict.fromkeys(a for c in categories for a in (c, *self._ancestors.get(c, ()))))

    def most_specific(self, categories: Iterable[str]) -> tuple[str, ...]:
        """The categories in table order, less those that another one implies."""
        key = tuple(categories)
        if key not in self._specific:
            given = set(key) - {above for c in key for above in self._ancestors.get(c, ())}
            known = [category for category in self.categories if category in given]
            self._specific[key] = (*known, *sorted(given.difference(known)))
        return self._specific[key]

    def _load(self, file: Path) -> None:
        try:
            self._texts.append(file.read_text("utf-8-sig"))
            for quad in parse(self._texts[-1], RdfFormat.TURTLE):
                subject, predicate, value = (getattr(part, "value", "") for part in quad.triple)
                self._values[subject, predicate].append(value)
        except (OSError, SyntaxError, UnicodeError) as error:
            place = Place(str(file), getattr(error, "lineno", None))
            raise InputError(place, f"cannot read this vocabulary as Turtle: {error}") from error

    def _sort(self, subjects: Iterable[str]) -> list[str]:
        def position(subject: str) -> tuple[float, str]:
            stated = [int(p) for p in self.values(subject, "nifcat:position") if p.isdecimal()]
            return min(stated, default=float("inf")), subject

        return sorted(subjects, key=position)

    def _category(self, category: str, dimension: str) -> Category:
        return Category(
            category,
            get_local_name(category),
            self.label(category),
            self.label(dimension),
            "true" in self.values(category, "nifcat:strict"),
            tuple(tag for tag in self.values(category, "nifcat:spelling") if tag != category),
        )

    def _ancestors_of(self, category: str) -> tuple[str, ...]:
        found = [category]
        for current in found:
            parents = self.values(current, "rdfs:subClassOf")
            found += [p for p in parents if ":" in p and p != ANNOTATION and p not in found]
        return tuple(found[1:])

    def _index_names(self) -> dict[str, str]:
        names: dict[str, str] = {}
        for address in (*sorted(self._groups), *self.categories):
            spellings = map(get_local_name, self.values(address, "nifcat:spelling"))
            for name in (get_local_name(address), self.label(address), *spellings):
                if names.setdefault(fold_name(name), address) != address:
                    raise SettingError(f"two categories are both called {name!r}. Rename one.")
        return names


@cache
def load_default_vocabulary() -> Vocabulary:
    return Vocabulary()
