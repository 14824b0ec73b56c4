"""What the classifiers see of an English mention.

A feature is a string such as `case=title`, and `english.json` has a weight for each. So a change to
these strings needs a new model, from `python -m benchmarks.suggestions --write`. No feature is a
word that came from a corpus.
"""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple

from nifcat.corpus.links import NIL, normalize_link
from nifcat.corpus.model import Annotation, Document
from nifcat.entities.name_matching import find_relation, strip_qualifier

if TYPE_CHECKING:
    from spacy.tokens import Doc, Span

FindLabel = Callable[[str], str | None]
"""Gives the label of the entity that a link names, if it is known."""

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
_LITERAL_RELATIONS = ("equal", "inflected")


class Wording(NamedTuple):
    """The three traits of a mention that tell most, and that many features are combined with."""

    relation: str
    """How the mention's words relate to the label."""
    case: str
    """The letter case of the mention."""
    label_shape: str
    """`none`, `word`, or the letter case of the label after its first word."""


class Example(NamedTuple):
    annotation: Annotation
    wording: Wording
    features: list[str]


def make_examples(document: Document, analysis: "Doc", find_label: FindLabel) -> Iterator[Example]:
    """The features of each annotation of a document."""
    text = document.text or ""
    described = {
        id(a): _describe_words(
            text[a.begin : a.end], find_label(a.link), is_nil=normalize_link(a.link) == NIL
        )
        for a in document.annotations
    }
    named_links = {
        a.link for a in document.annotations if described[id(a)].wording.case in ("title", "caps")
    }
    uses = Counter(a.link for a in document.annotations)
    for (begin, end), alternatives in document.mentions().items():
        tokens = analysis.char_span(begin, end, alignment_mode="expand")
        literal = [
            a for a in alternatives if described[id(a)].wording.relation in _LITERAL_RELATIONS
        ]
        for annotation in alternatives:
            wording, word_features = described[id(annotation)]
            relation, case, label_shape = wording
            # If another link on the span is what the words literally say, this one is less direct.
            has_rival = any(other is not annotation for other in literal)
            features = [
                *word_features,
                *(_list_token_features(tokens, wording) if tokens else ()),
                f"alternatives={len(alternatives) > 1} literal rival={has_rival} case={case}",
                f"literal rival={has_rival} relation={relation}",
                f"named elsewhere={annotation.link in named_links} case={case} relation={relation}",
                f"repeated={uses[annotation.link] > 1} label={label_shape}",
            ]
            yield Example(annotation, wording, features)


def add_earlier_categories(example: Example, earlier: list[str]) -> list[str]:
    """The example's features, and more for the categories that it has in earlier dimensions."""
    relation, case, label_shape = example.wording
    features = [*example.features, *earlier]
    for category in earlier:
        features += (
            f"{category} relation={relation}",
            f"{category} case={case}",
            f"{category} label={label_shape}",
        )
    features.append(" ".join(earlier))
    return features


class _WordDescription(NamedTuple):
    wording: Wording
    features: tuple[str, ...]


@lru_cache(maxsize=1 << 16)
def _describe_words(anchor: str, label: str | None, is_nil: bool) -> _WordDescription:
    """What can be told from the mention and the label alone, and so holds wherever they recur."""
    case = _classify_case(anchor)
    if not label:
        wording = Wording(relation="nil" if is_nil else "unknown", case=case, label_shape="none")
    else:
        _, space, later_words = strip_qualifier(label).partition(" ")
        label_shape = _classify_case(later_words) if space else "word"
        wording = Wording(relation=find_relation(anchor, label), case=case, label_shape=label_shape)
    return _WordDescription(wording, tuple(_list_word_features(anchor, label, wording)))


def _classify_case(text: str) -> str:
    if any(character.isdigit() for character in text):
        return "mixed digits" if any(character.isalpha() for character in text) else "digits"
    if text.isupper() and len(text) > 1:
        return "caps"
    all_words = re.findall(r"\w+", text)
    # Short words such as "of" have no capital even in a name.
    words = [word for word in all_words if len(word) > 3] or all_words
    capitals = sum(word[0].isupper() for word in words)
    if not capitals:
        return "lower"
    return "title" if capitals == len(words) else "some"


def _list_word_features(anchor: str, label: str | None, wording: Wording) -> list[str]:
    relation, case, label_shape = wording
    words = anchor.lower().split() or [""]
    size = min(len(words), 4)
    suffix = found[1] if (found := _SUFFIX.search(words[-1])) else ""
    first_class = _WORD_CLASSES.get(words[0], "")
    # "US" and "IT" are not pronouns.
    only_class = first_class if len(words) == 1 and case != "caps" else ""
    features = [
        f"relation={relation}",
        f"case={case}",
        f"label={label_shape}",
        f"words={size}",
        f"relation={relation} case={case}",
        f"relation={relation} label={label_shape}",
        f"case={case} label={label_shape}",
        f"relation={relation} case={case} label={label_shape}",
        f"words={size} label={label_shape}",
        f"words={size} relation={relation}",
        f"suffix={suffix}",
        f"suffix={suffix} case={case}",
        f"suffix={suffix} relation={relation}",
        f"is={only_class}",
        f"first={first_class} words={size}",
    ]
    features += {f"has={_WORD_CLASSES[word]}" for word in words if word in _WORD_CLASSES}
    for kind, pattern in _LABEL_KINDS.items():
        if label and re.search(pattern, label) and not re.search(pattern, anchor):
            features += [f"label is {kind}", f"label is {kind} case={case} relation={relation}"]
    return features


def _list_token_features(tokens: "Span", wording: Wording) -> list[str]:
    """The features from spaCy's analysis of the mention and of its two neighbours."""
    relation, case, label_shape = wording
    head, analysis = tokens.root, tokens.doc
    tag, part, entity = head.tag_, head.pos_, head.ent_type_
    before = analysis[tokens.start - 1].pos_ if tokens.start else ""
    after = analysis[tokens.end].pos_ if tokens.end < len(analysis) else ""
    return [
        f"tag={tag}",
        f"part={part}",
        f"role={head.dep_}",
        f"last={tokens[-1].tag_}",
        f"part={part} role={head.dep_}",
        f"part={part} next={after}",
        f"entity={entity}",
        f"tag={tag} relation={relation}",
        f"part={part} case={case}",
        f"part={part} label={label_shape}",
        f"entity={entity} relation={relation}",
        f"entity={entity} tag={tag}",
        f"entity={entity} next={after}",
        f"part={part} relation={relation} label={label_shape}",
        f"before={before}",
        f"opens={bool(tokens[0].is_sent_start)} case={case}",
        f"number={head.like_num} part={part}",
        f"first tag={tokens[0].tag_} alone={len(tokens) == 1}",
    ]
