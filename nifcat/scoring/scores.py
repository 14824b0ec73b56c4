"""The results of an evaluation, as tidy rows."""

from dataclasses import dataclass, field
from typing import Any

from nifcat.corpus.vocabulary import Vocabulary
from nifcat.runtime.output import StrPath
from nifcat.scoring.comparison import Comparison
from nifcat.scoring.settings import Settings

ALL = "All"
END_TO_END = "EndToEnd"
FUZZY = "Fuzzy"


def ratio(part: float, whole: float) -> float:
    return part / whole if whole else 0.0


def harmonic_mean(precision: float, recall: float) -> float:
    return ratio(2 * precision * recall, precision + recall)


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
    def of(cls, system: str, category: str, gold: int, predicted: int, correct: int) -> "Score":
        precision, recall = ratio(correct, predicted), ratio(correct, gold)
        f1 = harmonic_mean(precision, recall)
        return cls(system, category, gold, predicted, correct, precision, recall, f1)


@dataclass(frozen=True)
class SliceScore(Score):
    """A score on one corpus, document, type or combination."""

    slice: str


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
class Ranking:
    """The systems by F1*, best first, from this α on."""

    alpha: float
    systems: list[str]


@dataclass
class Evaluation:
    """The scores of some systems on one gold standard. Each list suits `pandas.DataFrame`."""

    signature: str
    """The version, the settings and the gold standard. Compare scores only if it is equal."""
    gold: str
    systems: list[str]
    scores: list[Score]
    fuzzy: list[FuzzyScore]
    settings: Settings
    vocabulary: Vocabulary = field(repr=False, compare=False)
    slices: list[SliceScore] = field(default_factory=list)
    rankings: list[Ranking] = field(default_factory=list)
    intervals: list[Interval] = field(default_factory=list)
    tests: list[PairedTest] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    """What a reader must know of how these scores were made."""
    comparison: Comparison | None = field(default=None, repr=False, compare=False)

    @property
    def inputs(self) -> list[StrPath]:
        """The files that were read, which no output may replace."""
        sets = [self.comparison.gold, *self.comparison.systems] if self.comparison else []
        others = [
            *self.settings.same_as,
            *filter(None, [self.settings.weights]),
        ]
        return [*(file for corpus in sets for file in corpus.inputs), *others]

    def score(self, system: str, category: str = END_TO_END) -> Score:
        """One row. A category is its `fel:` local name, `All` or `EndToEnd`."""
        return {(row.system, row.category): row for row in self.scores}[system, category]

    def as_json(self) -> dict[str, Any]:
        data: dict[str, Any] = {"signature": self.signature, "notes": self.notes}
        for name in ("scores", "fuzzy", "slices", "rankings", "intervals", "tests"):
            if (rows := getattr(self, name)) or name == "fuzzy":
                data[name] = [dict(vars(row)) for row in rows]
        return data
