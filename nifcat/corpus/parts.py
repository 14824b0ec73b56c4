"""Labels whose parts are another way to link the same words.

"Mandan, North Dakota" may be linked whole, or as its parts "Mandan" and "North Dakota".
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from nifcat.corpus.model import Annotation
from nifcat.corpus.words import Span

DEEPEST_PART = 50
"""How many labels a part may lie under."""


@dataclass(eq=False)
class Choice:
    """One way to link some words: a mention or a part, with any alternatives of its own."""

    span: Span
    parents: tuple["Choice", ...]
    """Empty for a mention. A part has one, unless its file lists it under several labels."""
    labels: list[Annotation] = field(default_factory=list)
    parts: list["Choice"] = field(default_factory=list)

    def find_ancestors(self) -> list["Choice"]:
        found = list(self.parents)
        for choice in found:
            found += [parent for parent in choice.parents if parent not in found]
        return found


def find_choices(labels: Sequence[Annotation]) -> list[Choice]:
    """The choices of one document. Each comes after those that it is a part of."""
    parents_of = _find_parents(labels)
    choices: dict[tuple[Span, frozenset[Choice]], Choice] = {}
    choice_of: dict[int, Choice] = {}
    for label in _order_from_the_top(labels, parents_of):
        parents = tuple(dict.fromkeys(choice_of[id(parent)] for parent in parents_of[id(label)]))
        span = label.begin, label.end
        choice = choices.get((span, frozenset(parents)))
        if choice is None:
            choice = choices[span, frozenset(parents)] = Choice(span, parents)
            for parent in parents:
                parent.parts.append(choice)
        choice.labels.append(label)
        choice_of[id(label)] = choice
    return list(choices.values())


def find_circular_parts(labels: Sequence[Annotation]) -> list[Annotation]:
    """The labels that lead up to no mention, as they are parts of each other or lie too deep."""
    reached = {id(label) for label in _order_from_the_top(labels, _find_parents(labels))}
    return [label for label in labels if id(label) not in reached]


def _find_parents(labels: Sequence[Annotation]) -> dict[int, list[Annotation]]:
    """By the `id` of each label, those of `labels` that it is a part of.

    Parents are looked up by span and link, since a label may have been copied or merged.
    """
    by_identity = {label.identity: label for label in labels}
    parents_of = {}
    for label in labels:
        stated = (by_identity.get(parent.identity) for parent in label.part_of)
        parents_of[id(label)] = [parent for parent in stated if parent is not None]
    return parents_of


def _order_from_the_top(
    labels: Sequence[Annotation], parents_of: dict[int, list[Annotation]]
) -> Iterator[Annotation]:
    parts_of = defaultdict(list)
    for label in labels:
        for parent in parents_of[id(label)]:
            parts_of[id(parent)].append(label)
    parents_to_come = {key: len(parents) for key, parents in parents_of.items()}
    level = [label for label in labels if not parents_of[id(label)]]
    for _ in range(DEEPEST_PART + 1):
        yield from level
        next_level = []
        for part in (part for label in level for part in parts_of[id(label)]):
            parents_to_come[id(part)] -= 1
            if not parents_to_come[id(part)]:
                next_level.append(part)
        level = next_level
