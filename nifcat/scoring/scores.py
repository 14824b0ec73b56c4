"""The rows of an evaluation. A list of any of them suits `pandas.DataFrame`."""

from dataclasses import dataclass

ALL = "All"
END_TO_END = "EndToEnd"
FUZZY = "Fuzzy"
SIGNIFICANCE = 0.05


def divide(part: float, whole: float) -> float:
    """A ratio, which is 0 over zero."""
    return part / whole if whole else 0.0


def count_needed_resamples(systems: int) -> int:
    """With fewer, Holm's correction over all pairs keeps every p at or above `SIGNIFICANCE`."""
    return round(systems * (systems - 1) / 2 / SIGNIFICANCE)


def compute_f1(precision: float, recall: float) -> float:
    return divide(2 * precision * recall, precision + recall)


@dataclass(frozen=True)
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
    def from_counts(
        cls, system: str, category: str, gold: int, predicted: int, correct: int
    ) -> "Score":
        precision, recall = divide(correct, predicted), divide(correct, gold)
        f1 = compute_f1(precision, recall)
        return cls(system, category, gold, predicted, correct, precision, recall, f1)


@dataclass(frozen=True)
class SliceScore(Score):
    """A score on one corpus, document, type or combination."""

    slice: str


@dataclass(frozen=True)
class Average:
    """The mean of a system's `EndToEnd` scores over the corpora, if it was run on all of them."""

    system: str
    precision: float
    recall: float
    f1: float


@dataclass(frozen=True)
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
class Interval:
    """The 95% bootstrap intervals of one row. A fuzzy row has the category `Fuzzy`."""

    system: str
    category: str
    alpha: float | None
    precision_low: float
    precision_high: float
    recall_low: float
    recall_high: float
    f1_low: float
    f1_high: float


@dataclass(frozen=True)
class SliceInterval(Interval):
    """The intervals of one row on one corpus."""

    slice: str


@dataclass(frozen=True)
class PairedTest:
    """Whether the difference between two systems' F1 on one row could be chance."""

    system: str
    other: str
    category: str
    alpha: float | None
    difference: float
    p: float
    p_adjusted: float
    """By Holm's method, over all the pairs on this row."""


@dataclass(frozen=True)
class SliceTest(PairedTest):
    """The test of two systems on one corpus."""

    slice: str


@dataclass(frozen=True)
class Ranking:
    """The systems by F1*, best first, from this α on."""

    alpha: float
    systems: list[str]
