"""What the model sees of each annotation: some features, and the encoder's vectors."""

import math
import re
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from nifcat.annotation.suggesting.encoder import Encoder, Passage, Vectors
from nifcat.annotation.suggesting.entity_words import EntityWords
from nifcat.annotation.suggesting.wording import LITERAL_RELATIONS, Wording, describe_words
from nifcat.corpus.model import Annotation, Document
from nifcat.corpus.passages import cut_into_pieces
from nifcat.corpus.words import Span
from nifcat.runtime.feedback import track_step

LONGEST_PASSAGE = 400
"""In characters. The encoder was trained on single sentences."""
MENTIONS_AT_ONCE = 1500
_ENDS_SENTENCE = re.compile(r"""(^|[.!?\n]["\s]*)$""")

NameEntity = Callable[[str, str, str | None], EntityWords]
"""Takes a link, the words of its mention and their language."""


class Example(NamedTuple):
    document: Document
    annotation: Annotation
    wording: Wording
    """Of the words against the closest of the entity's names."""
    label_wording: Wording
    """Against its label, by which the kinds of name are defined."""
    features: list[str]
    """Those that depend on the rest of the document."""
    vector: Vectors


class _Link(NamedTuple):
    annotation: Annotation
    wording: Wording
    label_wording: Wording
    gloss: str | None
    features: tuple[str, ...]


class _Mention(NamedTuple):
    document: Document
    span: Span
    """In its passage."""
    links: list[_Link]


def make_examples(
    documents: Sequence[Document], encoder: Encoder, name_entity: NameEntity, language: str | None
) -> Iterator[list[Example]]:
    """The examples in batches, so that few vectors are in memory. No text is encoded twice."""
    by_passage: dict[str, list[_Mention]] = defaultdict(list)
    for document in documents:
        for passage, mention in _list_mentions(document, name_entity, language):
            by_passage[passage].append(mention)
    gloss_vectors: dict[str, Vectors] = {}
    with track_step("Reading the texts", len(by_passage)) as step:
        for batch in _split_into_batches(by_passage):
            mentions = [mention for passage in batch for mention in by_passage[passage]]
            glosses = {link.gloss for mention in mentions for link in mention.links if link.gloss}
            new = sorted(glosses - gloss_vectors.keys())
            encoded = encoder.encode([Passage(gloss, [(0, len(gloss))]) for gloss in new])
            gloss_vectors.update(
                zip(new, (v[0, : encoder.width].copy() for v in encoded), strict=True)
            )
            passages = [Passage(text, [m.span for m in by_passage[text]]) for text in batch]
            vectors = np.concatenate(encoder.encode(passages))
            yield [
                example
                for mention, vector in zip(mentions, vectors, strict=True)
                for example in _join(mention, vector, gloss_vectors, encoder.width)
            ]
            step.done += len(batch)


def _split_into_batches(by_passage: dict[str, list[_Mention]]) -> Iterator[list[str]]:
    batch, size = [], 0
    for passage in sorted(by_passage, key=len):
        batch.append(passage)
        size += len(by_passage[passage])
        if size >= MENTIONS_AT_ONCE:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def _list_mentions(
    document: Document, name_entity: NameEntity, language: str | None
) -> Iterator[tuple[str, _Mention]]:
    """Each mention with its passage. With no text, a mention's own words are its passage."""
    text, mentions = document.text or "", document.mentions()
    inside = {at for begin, end in mentions for at in range(begin + 1, min(end, begin + 100))}
    pieces = list(cut_into_pieces(text, 0, len(text), LONGEST_PASSAGE, inside))
    links = _describe_links(document, name_entity, document.language or language)
    for (begin, end), annotations in mentions.items():
        own = [links[id(annotation)] for annotation in annotations]
        if text:
            start, stop = pieces[bisect_right(pieces, (begin, len(text))) - 1]
            yield text[start:stop], _Mention(document, (begin - start, end - start), own)
        elif words := annotations[0].anchor:
            yield words, _Mention(document, (0, len(words)), own)


def _describe_links(
    document: Document, name_entity: NameEntity, language: str | None
) -> dict[int, _Link]:
    text = document.text or ""
    has_capitals = not text or text != text.lower()
    links = []
    for annotation in document.annotations:
        words = document.anchor(annotation) or ""
        label, closest, gloss = name_entity(annotation.link, words, language)
        wordings = (describe_words(words, name, has_capitals) for name in (closest, label))
        links.append(_Link(annotation, next(wordings), next(wordings), gloss, ()))
    named = {link.annotation.link for link in links if link.wording.case in ("title", "caps")}
    uses = Counter(annotation.link for annotation in document.annotations)

    def list_features(annotation: Annotation, wording: Wording) -> tuple[str, ...]:
        opens = bool(_ENDS_SENTENCE.search(text[max(0, annotation.begin - 4) : annotation.begin]))
        return (
            f"named={annotation.link in named} case={wording.case} relation={wording.relation}",
            f"repeated={uses[annotation.link] > 1} name={wording.name_shape}",
            f"opens={opens} case={wording.case}",
        )

    return {
        id(link.annotation): link._replace(features=list_features(link.annotation, link.wording))
        for link in links
    }


def _join(
    mention: _Mention, vector: Vectors, gloss_vectors: dict[str, Vectors], width: int
) -> Iterator[Example]:
    nothing = np.zeros(width, np.float32)
    glosses = [gloss_vectors[link.gloss] if link.gloss else nothing for link in mention.links]
    cosines = [_find_cosine(vector[:width], gloss) for gloss in glosses]
    literal, highest = (
        sum(link.wording.relation in LITERAL_RELATIONS for link in mention.links),
        max(cosines),
    )
    for link, gloss, cosine in zip(mention.links, glosses, cosines, strict=True):
        relation, case = link.wording.relation, link.wording.case
        # If another link on the span is what the words literally say, this one is less direct.
        has_rival = literal > (relation in LITERAL_RELATIONS)
        features = [
            *link.features,
            f"alternatives={len(mention.links) > 1} rival={has_rival} case={case}",
            f"rival={has_rival} relation={relation}",
            f"outdone={cosine < highest} relation={relation}",
            f"cosine={int(10 * cosine)}",
            f"cosine={int(10 * cosine)} relation={relation}",
        ]
        whole = np.concatenate([vector, gloss, np.array([cosine], np.float32)])
        yield Example(
            mention.document, link.annotation, link.wording, link.label_wording, features, whole
        )


def _find_cosine(one: Vectors, other: Vectors) -> float:
    return float(one @ other) / math.sqrt(float(one @ one) * float(other @ other) + 1e-9)
