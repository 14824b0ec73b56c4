"""The differences between the annotations of two versions."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from typing import NamedTuple

from nifcat.corpus.carrying import Twin
from nifcat.corpus.model import Annotation, Corpus, Document
from nifcat.corpus.ranking import select_answers
from nifcat.corpus.words import Span
from nifcat.diffing.versions import pair_versions
from nifcat.rdf.namespaces import abbreviate
from nifcat.runtime.errors import MismatchError
from nifcat.scoring.outcomes import AROUND
from nifcat.scoring.sides import group_by_span

KINDS = ("added", "removed", "span", "link", "categories", "types", "text", "document")

NameLink = Callable[[Corpus, str], str]
_Mention = list[Annotation]
"""The annotations on one span."""


class Difference(NamedTuple):
    """One change, in its place in the new text. What is gone from that is shown in the old one."""

    kind: str
    """One of `added`, `removed`, `span`, `link`, `categories`, `types`, `text` and `document`."""
    document: str
    begin: int
    end: int
    before: str
    mention: str
    after: str
    old: str
    """The names of the entities, the categories that went, or the words of the old span."""
    new: str


def find_differences(old: Corpus, new: Corpus, name_link: NameLink) -> Iterator[Difference]:
    """Only first-ranked links are compared, so a change of confidences alone is none."""
    twins: dict[str, list[Twin]] = defaultdict(list)
    for twin in pair_versions(old, new):
        twins[twin.reference.iri].append(twin)
    if not twins:
        raise MismatchError(f"{old.name} shares no document with {new.name}.")
    comparer = _Comparer(old, new, name_link)
    for document in new.documents:
        carried = [a for twin in twins.get(document.iri, ()) for a in twin.carried.annotations]
        yield from _compare_documents(document, twins.get(document.iri, []))
        yield from _find_edits(document, twins.get(document.iri, []))
        yield from sorted(comparer.compare(document, carried), key=lambda d: (d.begin, d.end))
    placed = {id(a) for group in twins.values() for twin in group for a in twin.originals}
    paired = {twin.source.iri for group in twins.values() for twin in group}
    for document in old.documents:
        if document.iri not in paired:
            yield _describe("document", document, (0, 0), [], "present", "absent")
        gone = [annotation for annotation in document.annotations if id(annotation) not in placed]
        for span, mention in sorted(group_by_span(select_answers(gone)).items()):
            yield _describe("removed", document, span, mention, comparer.name(old, mention), "")


def _compare_documents(document: Document, twins: list[Twin]) -> Iterator[Difference]:
    """Whether the document is new, and what changed in how it is scored."""
    if not twins:
        yield _describe("document", document, (0, 0), [], "absent", "present")
    elif len(twins) == 1:
        for was, now in zip(_list_facts(twins[0].source), _list_facts(document), strict=True):
            if was != now:
                yield _describe("document", document, (0, 0), [], was, now)


def _list_facts(document: Document) -> list[str]:
    span = document.evaluation_span
    is_whole = span is None or span == (0, len(document.text or ""))
    scored = "scored from {} to {}".format(*span) if span and not is_whole else "scored whole"
    return [f"protocol {document.protocol}", scored, f"language {document.language or 'unknown'}"]


def _find_edits(document: Document, twins: list[Twin]) -> Iterator[Difference]:
    """Where a text first differs from its one earlier version."""
    was, now = twins[0].source.text if len(twins) == 1 else None, document.text
    if was and now and was.split() != now.split() and twins[0].source.id == document.id:
        pairs = enumerate(zip(was, now, strict=False))
        at = next((n for n, (one, other) in pairs if one != other), min(len(was), len(now)))
        end = min(at + 1, len(now))
        words = was[at : at + AROUND], now[at : at + AROUND]
        yield _describe("text", document, (at, end), [], *words)._replace(mention=now[at:end])


class _Comparer:
    def __init__(self, old: Corpus, new: Corpus, name_link: NameLink) -> None:
        self._old = old
        self._new = new
        self._name_link = name_link

    def name(self, corpus: Corpus, mention: _Mention) -> str:
        return " or ".join(sorted({self._name_link(corpus, a.link) for a in mention}))

    def compare(self, document: Document, carried: list[Annotation]) -> Iterator[Difference]:
        was, now = (group_by_span(select_answers(a)) for a in (carried, document.annotations))
        for span in was.keys() & now.keys():
            yield from self._compare_mentions(document, span, was.pop(span), now.pop(span))
        for old_span, span in self._find_moves(was, now):
            earlier, mention = was.pop(old_span), now.pop(span)
            words = document.anchor(earlier[0]) or "{} to {}".format(*old_span)
            yield _describe("span", document, span, mention, words, "")
            yield from self._compare_mentions(document, span, earlier, mention)
        for span, mention in was.items():
            yield _describe("removed", document, span, mention, self.name(self._old, mention), "")
        for span, mention in now.items():
            yield _describe("added", document, span, mention, "", self.name(self._new, mention))

    def _compare_mentions(
        self, document: Document, span: Span, earlier: _Mention, mention: _Mention
    ) -> Iterator[Difference]:
        was = {self._old.find_entity(annotation.link): annotation for annotation in earlier}
        now = {self._new.find_entity(annotation.link): annotation for annotation in mention}
        pairs = [(was[entity], now[entity]) for entity in sorted(was.keys() & now.keys())]
        if was.keys() != now.keys():
            names = self.name(self._old, earlier), self.name(self._new, mention)
            if names[0] == names[1]:  # Two entities may have the same name.
                names = _join_links(earlier), _join_links(mention)
            yield _describe("link", document, span, mention, *names)
            if len(earlier) == len(mention) == 1:
                pairs = [(earlier[0], mention[0])]
        for one, other in pairs:
            had, has = self._list_categories(one), self._list_categories(other)
            if had != has:
                went, came = [c for c in had if c not in has], [c for c in has if c not in had]
                yield _describe(
                    "categories", document, span, mention, ", ".join(went), ", ".join(came)
                )
            if set(one.types) != set(other.types):
                types = (", ".join(sorted(map(abbreviate, a.types))) for a in (one, other))
                yield _describe("types", document, span, mention, *types)

    def _list_categories(self, annotation: Annotation) -> list[str]:
        labels = list(map(self._new.vocabulary.label, annotation.categories))
        return labels + ["optional"] * annotation.optional + ["a part"] * bool(annotation.part_of)

    def _find_moves(
        self, was: dict[Span, _Mention], now: dict[Span, _Mention]
    ) -> list[tuple[Span, Span]]:
        """Each old span with a new one that overlaps it and has an entity in common."""
        waiting: dict[str, list[Span]] = defaultdict(list)
        for span in sorted(was, reverse=True):
            for annotation in was[span]:
                waiting[self._old.find_entity(annotation.link)].append(span)
        moves: dict[Span, Span] = {}
        for span in sorted(now):
            for annotation in now[span]:
                spans = waiting[self._new.find_entity(annotation.link)]
                while spans and (spans[-1][1] <= span[0] or spans[-1] in moves):
                    spans.pop()
                if spans and spans[-1][0] < span[1]:
                    moves[spans.pop()] = span
                    break
        return list(moves.items())


def _join_links(mention: _Mention) -> str:
    return " or ".join(annotation.link for annotation in mention)


def _describe(
    kind: str, document: Document, span: Span, mention: _Mention, old: str, new: str
) -> Difference:
    (begin, end), text = span, document.text or ""
    words = (document.anchor(mention[0]) or "") if mention else ""
    return Difference(
        kind=kind,
        document=document.iri,
        begin=begin,
        end=end,
        before=text[max(0, begin - AROUND) : begin],
        mention=words,
        after=text[end : end + AROUND],
        old=old,
        new=(new or words) if kind == "span" else new,
    )
