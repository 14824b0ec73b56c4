"""All that is known of the entities of some sets: which are equal, and what they are called."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import chain

from nifcat.corpus.links import NIL, can_be_looked_up, find_title, find_wikipedia, normalize_link
from nifcat.corpus.model import Corpus, Equalities
from nifcat.entities import terms
from nifcat.entities.entity_files import EntityFiles
from nifcat.entities.mappings import read_equalities, read_facts, read_labels
from nifcat.rdf.namespaces import LABEL
from nifcat.rdf.terms import Statement, format_literal, read_language, read_value

Described = Iterable[Mapping[str, Sequence[Statement]]]
"""What some sets themselves say of other things than their documents, by subject."""


class Knowledge:
    """An entity is given by the normal form of a link, here and in every method.

    The `files` may speak of any number of entities, and only those `in_use` are kept from the large
    ones. What the sets have `described` gives names and facts, but never makes two links equal.

    With `portable`, equal entities get the same representative whichever of them are in use, so
    sets that are published one by one agree. That takes a second pass over each mapping.
    """

    def __init__(
        self,
        files: EntityFiles,
        in_use: Collection[str],
        kb: str,
        *,
        described: Described = (),
        portable: bool = False,
    ) -> None:
        self.files = files
        self._described = list(described)
        self._looked_up = _index_facts(map(read_facts, files.entities))
        self._all_given_labels = read_labels(files.labels, {*in_use, *self._looked_up}, kb)
        self._given_labels = {entity: own[0].text for entity, own in self._all_given_labels.items()}
        self.equalities = Equalities()
        if files.entities or files.same_as:
            self.equalities = self._join_entities(in_use, kb, portable)

    @classmethod
    def of(
        cls, corpora: Sequence[Corpus], files: EntityFiles, kb: str, *, portable: bool = False
    ) -> "Knowledge":
        in_use = {e for c in corpora for e in c.own_entities().values()} if files.paths else set()
        described = [corpus.descriptions for corpus in corpora]
        return cls(files, in_use, kb, described=described, portable=portable)

    def _join_entities(self, in_use: Collection[str], kb: str, portable: bool) -> Equalities:
        # Only this needs numpy, which takes long to load.
        from nifcat.entities.same_as import find_equalities

        def list_pairs() -> Iterator[tuple[str, str]]:
            for entity, facts in self._looked_up.items():
                # What is paired with NIL has no equal, but is known.
                yield entity, NIL
                yield from ((entity, other) for other in _list_targets(facts, terms.EQUALITIES))
            # A dump names each link only once, so remembering normal forms would be wasted on it.
            normalize = normalize_link.__wrapped__
            for file in self.files.same_as:
                for one, other in read_equalities(file, kb):
                    yield normalize(one), normalize(other)

        # Any of the few entities that were looked up may represent its group.
        entities = {*in_use, *self._looked_up}
        representatives, known = find_equalities(list_pairs, entities, portable)
        return Equalities(representatives, frozenset(known), self.files.signature)

    @cached_property
    def _facts(self) -> dict[str, list[Statement]]:
        return _index_facts(self._described) | self._looked_up

    def list_lacking(self, entities: Iterable[str]) -> set[str]:
        """Those that `nifcat resolve` could have put in the files, if any such file was given."""
        unknown = set(entities) - self.equalities.known if self.files.entities else ()
        return set(filter(can_be_looked_up, unknown))

    def states(self, entity: str, fact: Statement) -> bool:
        """Whether this is said of the entity under any of its present names."""
        return any(fact in self._facts.get(name, ()) for name in self._follow(entity))

    def find_target(self, entity: str, predicates: Collection[str] = terms.MOVES) -> str | None:
        """The link that the entity redirects to, or that it has for one of these properties."""
        facts = self._facts.get(entity, ())
        return next((read_value(value) for p, value in facts if p in predicates), None)

    def find_final_target(self, entity: str) -> str | None:
        """The link at the end of the redirects that start at the entity, if any do."""
        targets = list(filter(None, map(self.find_target, self._follow(entity))))
        # An article's item may have been merged too, which is no fault of a link to the article.
        for target in reversed(targets):
            other = normalize_link(target)
            if other != entity and find_wikipedia(other) == find_wikipedia(entity):
                return target
        return None

    def identify(self, entity: str) -> str:
        """The last of the entity's names, which its redirects and its article lead to as well."""
        return self._follow(entity)[-1]

    def find_label(self, entity: str) -> str | None:
        return next(iter(self.list_labels(entity)), None)

    def list_labels(self, entity: str, language: str | None = None) -> list[str]:
        """Best first: from a file of labels, the article's title, and the stated ones.

        With a `language`, those that are known to be in another language are left out.
        """
        names = self._follow(entity)
        given = (label for name in names for label in self._all_given_labels.get(name, ()))
        labels = [text for text, tag in given if not tag or _is_in(tag, language)]
        for name in names:
            if not self.find_target(name) and (title := find_title(name)):
                labels += [title] if _is_in(find_wikipedia(name) or "", language) else []
        if language:
            return labels + self.list_texts(entity, LABEL, language)
        stated = sorted(self._list_values(names, LABEL), key=lambda t: _find_language(t) != "en")
        labels += map(read_value, stated)
        return labels or self._name_equals(entity)

    def list_texts(self, entity: str, predicate: str, language: str) -> list[str]:
        """What this property says of the entity in a language."""
        values = self._list_values(self._follow(entity), predicate)
        return [read_value(value) for value in values if _is_in(_find_language(value), language)]

    def _name_equals(self, entity: str) -> list[str]:
        """The names of what a mapping joins the entity to, for one that has none of its own."""
        equal = self.equalities.representatives.get(entity, entity)
        return list(filter(None, [self._given_labels.get(equal), find_title(equal)]))

    def list_aliases(self, entity: str) -> list[str]:
        """In any language. The title of a redirect is one too."""
        names = self._follow(entity)
        titles = (find_title(name) for name in names if self.find_target(name))
        stated = map(read_value, self._list_values(names, terms.ALIAS))
        return [*stated, *filter(None, titles), *self._name_equals(entity)]

    def name_link(self, corpus: Corpus, link: str) -> str | None:
        """The label of the entity that one of the set's links stands for."""
        entity = normalize_link(corpus.followed(link))
        if entity == NIL:
            return None
        return self.find_label(entity) or self.find_label(normalize_link(link))

    def _follow(self, entity: str) -> list[str]:
        """The entity, whatever it redirects to, and its Wikidata item."""
        names = [entity]
        for name in names:  # The list grows while it is read.
            targets = _list_targets(self._facts.get(name, ()), terms.EQUALITIES)
            names += [target for target in targets if target not in names]
        return names

    def _list_values(self, names: Iterable[str], predicate: str) -> list[str]:
        facts = chain.from_iterable(self._facts.get(name, ()) for name in names)
        return [value for p, value in facts if p == predicate and value[0] == '"']

    def apply(self, corpus: Corpus) -> Corpus:
        """The same set, whose links compare equal wherever the files say that they are."""
        if not self.files.paths:
            return corpus
        return replace(corpus, equalities=self.equalities, files=corpus.files + self.files.paths)

    def describe(self, corpus: Corpus) -> Corpus:
        """Like `apply`, and the set then states the facts about each link, as it is written."""
        if not self.files.paths:
            return corpus
        descriptions = dict(corpus.descriptions)
        for link, entity in corpus.own_entities().items():
            if facts := self._collect_facts(entity):
                # Facts from an earlier look-up may have gone out of date. A local entity keeps
                # its own, since they say what it stands for.
                is_stale = entity in self._looked_up and link not in corpus.same_as
                earlier = descriptions.get(f"<{link}>", ())
                kept = [s for s in earlier if not (is_stale and terms.is_fact(s))]
                descriptions[f"<{link}>"] = tuple(dict.fromkeys(kept + facts))
        return replace(self.apply(corpus), descriptions=descriptions)

    def _collect_facts(self, entity: str) -> list[Statement]:
        """Its own facts, and those of its target and its item, so that a query needs no path."""
        first, *others = names = self._follow(entity)
        given = (self._given_labels[name] for name in names if name in self._given_labels)
        facts = [(LABEL, format_literal(label)) for label in given]
        facts += self._looked_up.get(first, ())
        for name in others:
            inherited = self._looked_up.get(name, ())
            facts += [s for s in inherited if s not in (terms.IS_ITEM, terms.IS_ARTICLE)]
        # With two labels in one language, a query for the label would give each row twice.
        labels = {_find_language(value): (p, value) for p, value in reversed(facts) if p == LABEL}
        return [fact for fact in facts if fact[0] != LABEL or fact in labels.values()]


def _find_language(label: str) -> str:
    """A label for no language, or for any, serves as the English one."""
    language = read_language(label) or "mul"
    return "en" if language == "mul" else language


def _is_in(tag: str, language: str | None) -> bool:
    return not language or tag.lower().partition("-")[0] == language.lower().partition("-")[0]


def _index_facts(sources: Described) -> dict[str, list[Statement]]:
    facts: dict[str, list[Statement]] = {}
    for descriptions in sources:
        for subject, statements in descriptions.items():
            if subject[0] == "<" and (found := list(filter(terms.is_fact, statements))):
                facts.setdefault(normalize_link(read_value(subject)), []).extend(found)
    facts.pop(NIL, None)
    return facts


def _list_targets(facts: Iterable[Statement], predicates: Collection[str]) -> list[str]:
    return [normalize_link(read_value(value)) for p, value in facts if p in predicates]
