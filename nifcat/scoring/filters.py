"""Keeping only the gold labels of some categories, as `--only` and `--except` ask."""

from collections.abc import Sequence

from nifcat.corpus.model import Annotation
from nifcat.corpus.parts import find_choices
from nifcat.corpus.vocabulary import Vocabulary
from nifcat.scoring.sides import Sides


class CategoryFilter:
    def __init__(self, only: Sequence[str], exclude: Sequence[str], vocabulary: Vocabulary) -> None:
        self._vocabulary = vocabulary
        self._excluded = set(map(vocabulary.require, exclude))
        wanted = set(map(vocabulary.require, only))
        by_dimension = [
            wanted.intersection(vocabulary.with_ancestors(c.iri for c in dimension.categories))
            for dimension in vocabulary.dimensions
        ]
        self._wanted_by_dimension = [group for group in by_dimension if group]
        self._verdicts: dict[tuple[str, ...], bool] = {}

    def accepts(self, label: Annotation) -> bool:
        if label.categories not in self._verdicts:
            stated = set(self._vocabulary.with_ancestors(label.categories))
            has_all_wanted = all(stated & group for group in self._wanted_by_dimension)
            self._verdicts[label.categories] = has_all_wanted and not stated & self._excluded
        return self._verdicts[label.categories]

    def apply(self, sides: Sides) -> None:
        """A link on a mention that was filtered out is neither right nor wrong, so it goes too."""
        gold = sides.gold
        kept = self._select_labels(gold.annotations)
        dropped = set(map(gold.find_place, gold.annotations)) - set(map(gold.find_place, kept))
        gold.annotations = kept
        for system in sides.systems:
            system.annotations = [
                a for a in system.annotations if system.find_place(a) not in dropped
            ]

    def _select_labels(self, labels: list[Annotation]) -> list[Annotation]:
        """A part stays or goes with the label that it is a part of."""
        if not any(label.part_of for label in labels):
            return list(filter(self.accepts, labels))
        kept: dict[tuple[int, int, str], Annotation] = {}
        for choice in find_choices(labels):
            for label in choice.labels:
                has_kept_parent = any(parent.identity in kept for parent in label.part_of)
                if has_kept_parent if choice.parents else self.accepts(label):
                    kept[label.identity] = label
        return list(kept.values())
