"""Annotations and mentions in words and links, for a page that lies at some depth in a site."""

from collections.abc import Iterator
from functools import cache
from typing import NamedTuple
from urllib.parse import quote, unquote

from nifcat.corpus.links import NIL
from nifcat.corpus.model import Annotation
from nifcat.corpus.vocabulary import Vocabulary
from nifcat.formats.nif.names import name_link
from nifcat.pages.document_view import ShownAnnotation, format_fragment
from nifcat.pages.links import Link
from nifcat.publishing.browsing.library import Mention, ShownSet
from nifcat.rdf.terms import get_local_name

EXCERPT_MARGIN = 50
"""The characters shown on each side of a mention."""


class MentionRow(NamedTuple):
    """A mention in a list."""

    before: str
    words: Link
    after: str
    entities: tuple[Link, ...]
    document: str


class Wording:
    def __init__(self, root: str, vocabulary: Vocabulary) -> None:
        self._root = root
        self._vocabulary = vocabulary
        self.href = cache(self._make_href)
        self._link_categories = cache(self._make_category_links)

    def _make_href(self, path: str) -> str:
        return self._root + quote(path)

    def show_annotation(self, shown: ShownSet, annotation: Annotation) -> ShownAnnotation:
        span = format_fragment(annotation.begin, annotation.end)
        suggested = tuple(category for category, _ in annotation.suggested)
        return ShownAnnotation(
            id=f"{span};{name_link(annotation.link)}",
            entity=self._link_entity(shown, annotation.link),
            categories=self._link_categories(shown, annotation.categories, suggested),
            remarks=list(_list_remarks(annotation)),
        )

    def show_mention(self, mention: Mention) -> MentionRow:
        shown, first = mention.document, mention.annotations[0]
        text, begin, end = shown.text or "", max(0, first.begin), max(0, first.end)
        before, after = (
            text[max(0, begin - EXCERPT_MARGIN) : begin],
            text[end : end + EXCERPT_MARGIN],
        )
        # A word that the margin cuts in two is left out, if the script has spaces to go by.
        if begin > EXCERPT_MARGIN and text:
            before = "… " + before.split(" ", 1)[-1]
        if end + EXCERPT_MARGIN < len(text):
            after = after.rsplit(" ", 1)[0] + " …"
        words = first.anchor or text[begin:end].strip() or f"{first.begin}–{first.end}"
        return MentionRow(
            before=before,
            words=Link(words, f"{self.href(shown.path)}#{format_fragment(first.begin, first.end)}"),
            after=after,
            entities=tuple(self._link_entity(shown.set, a.link) for a in mention.annotations),
            document=shown.title,
        )

    def _link_entity(self, shown: ShownSet, link: str) -> Link:
        entity = shown.entities.get(link)
        return Link(entity.name, self.href(entity.path)) if entity else Link(NIL)

    def _make_category_links(
        self, shown: ShownSet, iris: tuple[str, ...], suggested: tuple[str, ...]
    ) -> tuple[Link, ...]:
        links = []
        for iri in iris:
            category = self._vocabulary.categories.get(iri) if iri in shown.by_category else None
            label = self._vocabulary.label(iri) + (" (suggested)" if iri in suggested else "")
            href = self.href(shown.locate_category(category)) if category else None
            links.append(Link(label, href))
        return tuple(links)


def _name_type(iri: str) -> str:
    return unquote(get_local_name(iri)) or iri


def _list_remarks(annotation: Annotation) -> Iterator[str]:
    yield from map(_name_type, annotation.types)
    numbers = {
        "rank": annotation.rank,
        "confidence": annotation.confidence,
        "degree": annotation.degree,
    }
    yield from (
        f"{name} {round(value, 3):g}" for name, value in numbers.items() if value is not None
    )
    flags = {
        "optional": annotation.optional,
        "part of a longer mention": annotation.part_of,
        "metonymic link": annotation.metonymic,
    }
    yield from (words for words, holds in flags.items() if holds)
