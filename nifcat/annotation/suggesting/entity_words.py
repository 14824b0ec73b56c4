"""What an entity is called and how it is described, in the language of a document."""

from functools import cache
from typing import NamedTuple

from nifcat.corpus.links import NIL, normalize_link
from nifcat.corpus.model import Corpus
from nifcat.entities import terms
from nifcat.entities.knowledge import Knowledge
from nifcat.entities.name_matching import RELATIONS, find_relation, strip_qualifier


class EntityWords(NamedTuple):
    label: str | None = None
    closest_name: str | None = None
    """The label, or an alias that the mention's words match exactly."""
    gloss: str | None = None
    """The label with what tells it from its namesakes, as in "Mercury (planet)"."""


class EntityNamer:
    def __init__(self, corpus: Corpus, knowledge: Knowledge) -> None:
        self._corpus = corpus
        self._knowledge = knowledge
        self._list_labels = cache(self._look_up_labels)
        self._list_aliases = cache(knowledge.list_aliases)
        self.unnamed: set[str] = set()
        """The links that were asked for and have no label."""
        self.untranslated: set[str] = set()
        """The entities whose labels are all in other languages than their mention."""

    def __call__(self, link: str, words: str, language: str | None) -> EntityWords:
        entity = normalize_link(self._corpus.followed(link))
        if entity == NIL:
            return EntityWords()
        labels = self._list_labels(entity, language) or self._list_labels(
            normalize_link(link), language
        )
        if not labels:
            self.unnamed.add(link)
            return EntityWords()
        # With no label in a stated language, the mention itself shows which one is meant.
        label = min(labels, key=lambda name: RELATIONS.index(find_relation(words, name)))
        names = [label, *self._list_aliases(entity)]
        closest = next((name for name in names if find_relation(words, name) == "equal"), label)
        descriptions = self._knowledge.list_texts(entity, terms.DESCRIPTION, language or "en")
        has_gloss = descriptions and strip_qualifier(label) == label
        return EntityWords(label, closest, f"{label} ({descriptions[0]})" if has_gloss else label)

    def _look_up_labels(self, entity: str, language: str | None) -> list[str]:
        own = self._knowledge.list_labels(entity, language) if language else []
        labels = own[:1] or self._knowledge.list_labels(entity)
        if language and labels and not own:
            self.untranslated.add(entity)
        return labels
