"""A linear model for each dimension, stored as plain JSON."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy.typing import NDArray

from nifcat.runtime.resources import PACKAGE

MODEL = PACKAGE / "annotation" / "english.json"
DIMENSIONS = ("BaseFormClass", "PartOfSpeechClass", "ReferenceClass")
"""In the order in which they are decided: each sees the categories before it."""
BIAS = "bias"


@dataclass
class Classifier:
    categories: list[str]
    rows: dict[str, int]
    weights: NDArray[np.float64]

    @classmethod
    def of(cls, categories: list[str], weights: dict[str, list[float]]) -> "Classifier":
        return cls(
            categories, {name: n for n, name in enumerate(weights)}, np.array([*weights.values()])
        )

    def predict(self, examples: Sequence[Sequence[str]]) -> list[tuple[str, float]]:
        """For each list of features, the likeliest category and its probability."""
        if not examples:
            return []
        find, bias, starts = self.rows.get, self.rows[BIAS], []
        rows: list[int] = []
        for features in examples:
            starts.append(len(rows))
            rows += [bias, *(row for row in map(find, features) if row is not None)]
        scores = np.add.reduceat(self.weights[rows], starts)
        shares = 1 / np.exp(scores - scores.max(1, keepdims=True)).sum(1)
        best = [self.categories[index] for index in scores.argmax(1)]
        return list(zip(best, shares.round(3).tolist(), strict=True))


Model = dict[str, Classifier]


@cache
def bundled_model() -> Model:
    stored = json.loads(MODEL.read_text("utf-8"))
    return {name: Classifier.of(**stored[name]) for name in DIMENSIONS}
