"""What the model sees of an English mention. No feature is a word that came from a corpus."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import TYPE_CHECKING

from nifcat.annotation.labels import relation, without_qualifier
from nifcat.corpus.links import NIL, normalize_link
from nifcat.corpus.model import Annotation, Document

if TYPE_CHECKING:
    from spacy.tokens import Doc, Span

_WORD_CLASSES = {
    word: name
    for name, words in {
        "pronoun": "i me he him she it you myself himself herself itself yourself",
        "plural pronoun": "we us they them ourselves themselves",
        "possessive": "my his her its your mine hers yours whose",
        "plural possessive": "our their ours theirs",
        "pointer": "this that these those who whom which there here where both",
        "day": "monday tuesday wednesday thursday friday saturday sunday",
        "month": "january february march april may june july august september "
        "october november december",
        "relative time": "today yesterday tomorrow tonight now",
        "period": "year years month months week weeks day days hour hours minute minutes decade "
        "decades century centuries morning evening night",
        "article": "the a an",
    }.items()
    for word in words.split()
}
_SUFFIX = re.compile(r"(ians|ans|is|ian|an|ese|ish|i|ic|al|ly|ed|ing|ss|s|er|ion)$")
_LABEL_KINDS = {
    "body": r"(?i)\b(government|cabinet|parliament|ministry|council|authority"
    r"|army|forces|politics)\b",
    "team": r"(?i)\b(team|club|f\.?c\.?)\b",
    "office": r"(?i)\b(president|minister|secretary|mayor|king|queen) of\b",
    "people": r"(?i)\b(people|language)\b|(ans|is)$",
    "number": r"^\d+$|\(number\)",
    "dated": r"\d",
    "qualified": r"[(,]",
    "phrase": r" (of|in|and) ",
    "process": r"(ing|ion|ment|ity|ism|ence|ance)$",
}


def _case(text: str) -> str:
    words = [word for word in re.findall(r"\w+", text) if len(word) > 3] or re.findall(r"\w+", text)
    if any(character.isdigit() for character in text):
        return "mixed digits" if any(character.isalpha() for character in text) else "digits"
    capitals = sum(word[0].isupper() for word in words)
    return (
        "caps"
        if text.isupper() and len(text) > 1
        else "lower"
        if not capitals
        else "title"
        if capitals == len(words)
        else "some"
    )


@lru_cache(maxsize=1 << 16)
def _of_words(
    anchor: str, label: str | None, is_nil: bool
) -> tuple[str, str, str, tuple[str, ...]]:
    """The relation to the label, the case, the label's shape, and the features of these alone."""
    words, case = anchor.lower().split() or [""], _case(anchor)
    related = relation(anchor, label) if label else "nil" if is_nil else "unknown"
    name = without_qualifier(label or "")
    shape = "none" if not label else "word" if " " not in name else _case(name.partition(" ")[2])
    suffix = found[1] if (found := _SUFFIX.search(words[-1])) else ""
    word_class = _WORD_CLASSES.get(words[0], "") if len(words) == 1 and case != "caps" else ""
    size = min(len(words), 4)
    features = [f"relation={related}", f"case={case}", f"label={shape}", f"words={size}"]
    features += [f"relation={related} case={case}", f"relation={related} label={shape}"]
    features += [f"case={case} label={shape}", f"relation={related} case={case} label={shape}"]
    features += [f"words={size} label={shape}", f"words={size} relation={related}"]
    features += [
        f"suffix={suffix}",
        f"suffix={suffix} case={case}",
        f"suffix={suffix} relation={related}",
    ]
    features += [f"is={word_class}", f"first={_WORD_CLASSES.get(words[0], '')} words={size}"]
    features += {f"has={_WORD_CLASSES[word]}" for word in words if word in _WORD_CLASSES}
    for kind, pattern in _LABEL_KINDS.items():
        if label and re.search(pattern, label) and not re.search(pattern, anchor):
            features += [f"label is {kind}", f"label is {kind} case={case} relation={related}"]
    return related, case, shape, tuple(features)


def _of_tokens(span: "Span", related: str, case: str, shape: str) -> Iterator[str]:
    head, doc = span.root, span.doc
    tag, part, kind = head.tag_, head.pos_, head.ent_type_
    after = doc[span.end].pos_ if span.end < len(doc) else ""
    yield from (f"tag={tag}", f"part={part}", f"role={head.dep_}", f"last={span[-1].tag_}")
    yield from (f"part={part} role={head.dep_}", f"part={part} next={after}", f"entity={kind}")
    yield from (
        f"tag={tag} relation={related}",
        f"part={part} case={case}",
        f"part={part} label={shape}",
    )
    yield from (
        f"entity={kind} relation={related}",
        f"entity={kind} tag={tag}",
        f"entity={kind} next={after}",
    )
    yield f"part={part} relation={related} label={shape}"
    yield f"before={doc[span.start - 1].pos_ if span.start else ''}"
    yield f"opens={bool(span[0].is_sent_start)} case={case}"
    yield f"number={head.like_num} part={part}"
    yield f"first tag={span[0].tag_} alone={len(span) == 1}"


def features_of(
    document: Document, analysis: "Doc", label_of: Callable[[str], str | None]
) -> Iterator[tuple[Annotation, list[str]]]:
    """The features of each annotation of a document."""
    text = document.text or ""
    mentions = document.mentions()
    described = {
        id(a): _of_words(text[a.begin : a.end], label_of(a.link), normalize_link(a.link) == NIL)
        for a in document.annotations
    }
    named = {a.link for a in document.annotations if described[id(a)][1] in ("title", "caps")}
    uses = Counter(a.link for a in document.annotations)
    for (begin, end), alternatives in mentions.items():
        span = analysis.char_span(begin, end, alignment_mode="expand")
        literal = sum(described[id(a)][0] in ("equal", "inflected") for a in alternatives)
        for annotation in alternatives:
            related, case, shape, features = described[id(annotation)]
            rival = literal > (related in ("equal", "inflected"))
            yield (
                annotation,
                [
                    *features,
                    *(_of_tokens(span, related, case, shape) if span else ()),
                    f"alternatives={len(alternatives) > 1} literal rival={rival} case={case}",
                    f"literal rival={rival} relation={related}",
                    f"named elsewhere={annotation.link in named} case={case} relation={related}",
                    f"repeated={uses[annotation.link] > 1} label={shape}",
                ],
            )


def given(features: list[str], decided: list[str]) -> list[str]:
    """The features, with the categories that were decided before this dimension."""
    # The first three are the relation to the label, the case and the label's shape.
    keys = features[:3]
    return [
        *features,
        *decided,
        *(f"{name} {key}" for name in decided for key in keys),
        " ".join(decided),
    ]
