"""The results of an evaluation, as tidy rows."""

from dataclasses import asdict, dataclass, field
from typing import Any

from nifcat.corpus.vocabulary import Vocabulary

ALL = "All"
END_TO_END = "EndToEnd"


def ratio(part: float, whole: float) -> float:
    return part / whole if whole else 0.0


def harmonic_mean(precision: float, recall: float) -> float:
    return ratio(2 * precision * recall, precision + recall)


@dataclass(frozen=True, slots=True)
class Score:
    """One system on one category, on `All` gold spans, or `EndToEnd`."""

    system: str
    category: str
    gold: int
    predicted: int
    correct: int
    precision: float
    recall: float
    f1: float

    @classmethod
    def of(cls, system: str, category: str, gold: int, predicted: int, correct: int) -> "Score":
        precision, recall = ratio(correct, predicted), ratio(correct, gold)
        f1 = harmonic_mean(precision, recall)
        return cls(system, category, gold, predicted, correct, precision, recall, f1)


@dataclass(frozen=True, slots=True)
class FuzzyScore:
    """Fuzzy recall R*, and its harmonic mean F1* with the crisp `EndToEnd` precision."""

    system: str
    alpha: float | None
    precision: float
    recall: float
    f1: float
    gold: float
    """The sum of the degrees of the gold mentions."""


@dataclass(frozen=True)
class Evaluation:
    """The scores of some systems on one gold standard."""

    signature: str
    """The version, the settings and the gold standard. Compare scores only if it is equal."""
    gold: str
    systems: list[str]
    scores: list[Score]
    fuzzy: list[FuzzyScore]
    vocabulary: Vocabulary = field(repr=False, compare=False)

    def score(self, system: str, category: str = END_TO_END) -> Score:
        """One row. A category is its `fel:` local name, `All` or `EndToEnd`."""
        return {(row.system, row.category): row for row in self.scores}[system, category]

    def as_json(self) -> dict[str, Any]:
        return {
            "signature": self.signature,
            "scores": [asdict(row) for row in self.scores],
            "fuzzy": [asdict(row) for row in self.fuzzy],
        }
