"""The links in what a language model wrote about one passage."""

from nifcat.corpus.model import Quote
from nifcat.corpus.words import Span
from nifcat.formats.placing.aligning import align_spans
from nifcat.formats.placing.in_order import find_places
from nifcat.formats.placing.markup import parse_markup
from nifcat.formats.placing.replies import (
    ListedMention,
    UnreadableReplyError,
    drop_reasoning,
    parse_list,
)
from nifcat.formats.written_links import parse_model_link
from nifcat.linking.service import FoundLink, Passage, PassageError


def read_answer(answer: str, passage: Passage) -> list[FoundLink]:
    """A bare title is an article in the passage's language. An answer may have no link at all."""
    answer = drop_reasoning(answer)
    text, marked = parse_markup(answer)
    if marked:
        mentions = [ListedMention(text[begin:end], link) for begin, end, link in marked]
        spans = align_spans(text, passage.text, [(begin, end) for begin, end, _ in marked])
    else:
        try:
            mentions = parse_list(answer) or []
        except UnreadableReplyError as error:
            raise PassageError(str(error)) from None
        spans = find_places(passage.text, [Quote(mention.words) for mention in mentions])
    return [
        _make_link(span, words, parse_model_link(link, passage.language))
        for span, (words, link) in zip(spans, mentions, strict=True)
    ]


def _make_link(span: Span | None, words: str, link: str) -> FoundLink:
    return FoundLink(*span, link) if span else FoundLink(0, 0, link, anchor=words, is_placed=False)
