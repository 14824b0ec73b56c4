"""The one view of an annotated document: its text with the mentions marked, and a table of them.

A page says how to show each annotation. It then calls the macros in `templates/document.html`.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Literal, NamedTuple

from nifcat.corpus.model import Annotation, Document
from nifcat.corpus.ranking import rank_links
from nifcat.corpus.words import Span
from nifcat.pages.links import Link

DEEPEST = 8
"""How many mentions are marked on one word. Any further ones are only in the table."""


class ShownAnnotation(NamedTuple):
    id: str
    """Its fragment in the address of the page."""
    entity: Link
    categories: tuple[Link, ...]
    remarks: Sequence[str]
    """Whatever else there is to say, such as a confidence."""


@dataclass(slots=True, eq=False)
class ShownMention:
    begin: int
    end: int
    words: str
    annotations: list[ShownAnnotation]
    is_marked: bool = False
    height: int = 0
    """How many levels of mentions are marked inside it."""

    @property
    def id(self) -> str:
        return format_fragment(self.begin, self.end)


class Piece(NamedTuple):
    """One step in writing the text. Marks nest, so one that crosses another is written in parts."""

    kind: Literal["text", "open", "reopen", "interrupt", "close"]
    mention: ShownMention | None
    """For text, the innermost mention that covers it."""
    text: str = ""


@dataclass
class DocumentView:
    language: str | None
    mentions: list[ShownMention]
    pieces: list[Piece] = field(default_factory=list)
    """It is empty if the text is not known."""


def format_fragment(begin: int, end: int) -> str:
    """The fragment that leads to a span. It is that of the span's IRI, too."""
    return f"char={begin},{end}"


def view_document(
    document: Document, show_annotation: Callable[[Annotation], ShownAnnotation]
) -> DocumentView:
    mentions = []
    for (begin, end), annotations in document.mentions().items():
        ties = (sorted(tie, key=lambda a: a.link) for tie in rank_links(annotations))
        shown = [show_annotation(annotation) for tie in ties for annotation in tie]
        mentions.append(ShownMention(begin, end, document.anchor(annotations[0]) or "", shown))
    mentions.sort(key=lambda mention: (mention.begin, -mention.end))
    pieces = list(_cut_text(document.text, mentions)) if document.text else []
    return DocumentView(document.language, mentions, pieces)


def pack_pieces(text: str, spans: Iterable[Span]) -> list[int | list[int] | None]:
    """The pieces as `scripts/document.js` draws them.

    Text is its length. A box opens with its mention's begin, end and height, and closes with None.
    """
    in_order = sorted(spans, key=lambda span: (span[0], -span[1]))
    # A mention's height is known only once all the text is cut.
    pieces = list(_cut_text(text, [ShownMention(begin, end, "", []) for begin, end in in_order]))
    packed: list[int | list[int] | None] = []
    for kind, mention, words in pieces:
        if kind == "text":
            packed.append(len(words))
        elif mention and kind in ("open", "reopen"):
            packed.append([mention.begin, mention.end, mention.height])
        else:
            packed.append(None)
    return packed


def _cut_text(text: str, mentions: list[ShownMention]) -> Iterator[Piece]:
    """`mentions` come in text order, and the longer of two that begin together comes first."""
    beginning_at = defaultdict(list)
    cuts = {0, len(text)}
    for mention in mentions:
        if 0 <= mention.begin < mention.end <= len(text):
            beginning_at[mention.begin].append(mention)
            cuts.update((mention.begin, mention.end))
    stack: list[ShownMention] = []
    for begin, end in pairwise(sorted(cuts)):
        for mention in beginning_at[begin][: DEEPEST - len(stack)]:
            mention.is_marked = True
            stack.append(mention)
            yield Piece("open", mention)
        for height, mention in enumerate(reversed(stack)):
            mention.height = max(mention.height, height)
        yield Piece("text", stack[-1] if stack else None, text[begin:end])
        yield from _close_mentions(stack, end)


def _close_mentions(stack: list[ShownMention], offset: int) -> Iterator[Piece]:
    """Take the mentions that end at this offset off the stack."""
    interrupted = []
    while any(mention.end == offset for mention in stack):
        innermost = stack.pop()
        if innermost.end != offset:
            interrupted.append(innermost)
        yield Piece("close" if innermost.end == offset else "interrupt", innermost)
    for mention in reversed(interrupted):
        stack.append(mention)
        yield Piece("reopen", mention)
