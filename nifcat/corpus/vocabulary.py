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

from nifcat.corpus.protocols import Protocol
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
    """A name without its letter case, spaces and punctuation."""
    return re.sub(r"[\W_]+", "", name).casefold()


class Vocabulary:
    """The bundled ontology, extended by any Turtle `modules`."""

    def __init__(self, *modules: StrPath) -> None:
        self.files = (ONTOLOGY, *map(Path, modules))
        self._values: dict[tuple[str, str], list[str]] = defaultdict(list)
        self._texts: list[str] = []
        for file in self.files:
            self._load(file)
        self.dimensions = self._read_dimensions()
        self.categories = {c.iri: c for d in self.dimensions for c in d.categories}
        self.protocols = {protocol.name: protocol for protocol in self._read_protocols()}
        self._dimension_of = {c.iri: d.iri for d in self.dimensions for c in d.categories}
        self._most_specific: dict[tuple[str, ...], tuple[str, ...]] = {}
        self._ancestors = {category: self._find_ancestors(category) for category in self.categories}
        self._superclasses = {above for found in self._ancestors.values() for above in found}
        self._by_tag = {get_local_name(s): c for c in self.categories.values() for s in c.spellings}
        self._by_name = self._index_names()

    def values(self, subject: str, predicate: str) -> list[str]:
        """What the vocabulary says of a term, under a prefixed name such as `rdfs:label`."""
        return self._values.get((subject, expand(predicate)), [])

    def label(self, subject: str) -> str:
        return next(iter(self.values(subject, "rdfs:label")), get_local_name(subject))

    def name(self, category: str) -> str:
        return unquote(get_local_name(category))

    def as_category(self, address: str) -> str | None:
        """The category that a class in the data stands for, or None if it is an entity type.

        An unknown `fel:` or `el:` term is kept as it is, for `validate` to report.
        """
        if address in self.categories or address in self._superclasses:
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

    def require_protocol(self, name: str) -> Protocol:
        if name not in self.protocols:
            raise SettingError(f"{name!r} is not a protocol. Use {', '.join(self.protocols)}.")
        return self.protocols[name]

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
        # The answers are remembered, so a million annotations share a few hundred tuples.
        key = tuple(categories)
        if key not in self._most_specific:
            given = set(key) - {above for c in key for above in self._ancestors.get(c, ())}
            known = [category for category in self.categories if category in given]
            self._most_specific[key] = (*known, *sorted(given.difference(known)))
        return self._most_specific[key]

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
        def find_position(subject: str) -> tuple[float, str]:
            stated = [int(p) for p in self.values(subject, "nifcat:position") if p.isdecimal()]
            return min(stated, default=float("inf")), subject

        return sorted(subjects, key=find_position)

    def _is_true(self, subject: str, predicate: str) -> bool:
        return not {"true", "1"}.isdisjoint(self.values(subject, predicate))

    def _read_dimensions(self) -> tuple[Dimension, ...]:
        members = defaultdict(list)
        for (subject, predicate), values in self._values.items():
            if predicate == expand("nifcat:dimension"):
                members[values[0]].append(subject)
        dimensions = []
        for dimension in self._sort(members):
            categories = (self._read_category(c, dimension) for c in self._sort(members[dimension]))
            dimensions.append(Dimension(dimension, self.label(dimension), tuple(categories)))
        return tuple(dimensions)

    def _read_protocols(self) -> list[Protocol]:
        return [
            Protocol(
                iri=subject,
                name=values[0],
                label=self.label(subject),
                ignores_nil=self._is_true(subject, "nifcat:ignoresNil"),
                widens_spans=self._is_true(subject, "nifcat:widensSpans"),
                ignores_metonyms=self._is_true(subject, "nifcat:ignoresMetonyms"),
            )
            for (subject, predicate), values in self._values.items()
            if predicate == expand("nifcat:protocolName")
        ]

    def _read_category(self, category: str, dimension: str) -> Category:
        spellings = self.values(category, "nifcat:spelling")
        return Category(
            iri=category,
            name=get_local_name(category),
            label=self.label(category),
            dimension=self.label(dimension),
            strict=self._is_true(category, "nifcat:strict"),
            spellings=tuple(tag for tag in spellings if tag != category),
        )

    def _find_ancestors(self, category: str) -> tuple[str, ...]:
        found = [category]
        for current in found:
            parents = self.values(current, "rdfs:subClassOf")
            found += [p for p in parents if ":" in p and p != ANNOTATION and p not in found]
        return tuple(found[1:])

    def _index_names(self) -> dict[str, str]:
        names: dict[str, str] = {}
        for address in (*sorted(self._superclasses), *self.categories):
            spellings = map(get_local_name, self.values(address, "nifcat:spelling"))
            for name in (get_local_name(address), self.label(address), *spellings):
                if names.setdefault(fold_name(name), address) != address:
                    raise SettingError(f"two categories are both called {name!r}. Rename one.")
        return names


@cache
def load_default_vocabulary() -> Vocabulary:
    return Vocabulary()
