"""The model behind the suggestions: a linear classifier for each dimension, stored as JSON."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from nifcat.runtime.resources import PACKAGE

MODEL_FILE = PACKAGE / "annotation" / "english.json"
DIMENSIONS = ("BaseFormClass", "PartOfSpeechClass", "ReferenceClass")
"""In the order in which they are decided. Each sees the categories that were decided before it."""
BIAS = "bias"
"""The feature that every example has."""


class Guess(NamedTuple):
    category: str
    """The category's local name."""
    probability: float


@dataclass(kw_only=True)
class Classifier:
    """A multinomial logistic regression over features that are present or absent."""

    categories: list[str]
    weights: NDArray[np.float64]
    """One row for each feature, and one column for each category."""
    row_of_feature: dict[str, int]

    @classmethod
    def from_weights(cls, categories: list[str], weights: dict[str, list[float]]) -> "Classifier":
        return cls(
            categories=categories,
            weights=np.array([*weights.values()]),
            row_of_feature={feature: row for row, feature in enumerate(weights)},
        )

    def predict(self, examples: Sequence[Sequence[str]]) -> list[Guess]:
        """The likeliest category for each list of features. Unknown features are ignored."""
        if not examples:
            return []
        # The rows of all the examples go in one list, so that numpy adds them up in one call.
        rows: list[int] = []
        starts = []
        find_row, bias = self.row_of_feature.get, self.row_of_feature[BIAS]
        for features in examples:
            starts.append(len(rows))
            rows += [bias, *(row for row in map(find_row, features) if row is not None)]
        scores = np.add.reduceat(self.weights[rows], starts)
        # The softmax of the highest score.
        probabilities = 1 / np.exp(scores - scores.max(axis=1, keepdims=True)).sum(axis=1)
        best = [self.categories[column] for column in scores.argmax(axis=1)]
        return list(map(Guess, best, probabilities.round(3).tolist()))


Classifiers = dict[str, Classifier]
"""The classifier for each of the `DIMENSIONS`."""


@cache
def load_classifiers() -> Classifiers:
    stored = json.loads(MODEL_FILE.read_text("utf-8"))
    return {name: Classifier.from_weights(**stored[name]) for name in DIMENSIONS}
