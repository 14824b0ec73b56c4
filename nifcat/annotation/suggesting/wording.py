"""What the words of a mention and the name of its entity show, in any language.

A feature is a string such as `case=title`, and `model.json` has weights for each. So a change to
these strings needs a new model, from `python -m benchmarks.suggestions --write`. No feature is a
word of any language.
"""

import re
from difflib import SequenceMatcher
from functools import lru_cache
from typing import NamedTuple

from nifcat.entities.name_matching import find_relation, split_name, strip_qualifier

LITERAL_RELATIONS = ("equal", "inflected")
_LONGEST_NAME = 200
"""Only so much of a mention is compared letter by letter, which takes quadratic time."""


class Wording(NamedTuple):
    relation: str
    """How the mention's words relate to the name."""
    case: str
    """The letter case of the mention, which is `unknown` in a text that has no capitals."""
    name_shape: str
    """`none`, `word`, or the letter case of the name after its first word."""
    features: tuple[str, ...]
    extends_name: bool = False
    """Whether the mention holds the whole name and adds to it."""


@lru_cache(maxsize=1 << 16)
def describe_words(words: str, name: str | None, text_has_capitals: bool) -> Wording:
    case, size = _classify_case(words), min(4, len(words.split()))
    if case == "lower" and not text_has_capitals:
        case = "unknown"
    if not name:
        features = "relation=unknown", f"case={case}", f"unnamed case={case} words={size}"
        return Wording("unknown", case, "none", features)
    bare = strip_qualifier(name)
    _, space, later_words = bare.partition(" ")
    relation, shape = find_relation(words, name), _classify_case(later_words) if space else "word"
    traits = [f"relation={relation}", f"case={case}", f"name={shape}"]
    return Wording(
        relation,
        case,
        shape,
        (
            *traits,
            *(f"{traits[one]} {traits[other]}" for one, other in ((0, 1), (0, 2), (1, 2))),
            " ".join(traits),
            *(f"words={size} {trait}".strip() for trait in ("", traits[0], traits[2])),
            *_compare_spellings(words[:_LONGEST_NAME], name[:_LONGEST_NAME], relation, case),
            f"qualified={bare != name} relation={relation}",
            f"dated={any(map(str.isdigit, name))} case={case}",
        ),
        # "Paris, Tex." only shortens the qualifier of "Paris, Texas".
        extends_name=relation == "longer" and not ("," in words and "," in name),
    )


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
        # Many scripts have no capitals at all.
        return "lower" if text.islower() else "unknown"
    return "title" if capitals == len(words) else "some"


def _compare_spellings(words: str, name: str, relation: str, case: str) -> list[str]:
    bare = strip_qualifier(name)
    likeness = int(5 * SequenceMatcher(None, words.lower(), bare.lower()).ratio())
    surplus = max(-2, min(2, len(words.split()) - len(bare.split())))
    said, named = split_name(words).words, split_name(name).words
    known = [any(other.startswith(word[:4]) for other in named) for word in said]
    covered = "all" if all(known) else "some" if any(known) else "none"
    is_in_order = [word for word in named if word in said] == [w for w in said if w in named]
    return [
        f"likeness={likeness}",
        f"likeness={likeness} case={case}",
        f"surplus={surplus}",
        f"surplus={surplus} relation={relation}",
        f"covered={covered}",
        f"covered={covered} surplus={surplus}",
        f"ordered={is_in_order}",
    ]
