"""The result of scoring some systems on one gold standard."""

from dataclasses import dataclass, field

from nifcat.corpus.vocabulary import Vocabulary
from nifcat.runtime.errors import SettingError
from nifcat.runtime.notebooks import Tabular, draw_html
from nifcat.runtime.output import StrPath
from nifcat.scoring.comparison import Comparison
from nifcat.scoring.scores import (
    ALL,
    END_TO_END,
    Average,
    FuzzyScore,
    Interval,
    PairedTest,
    Ranking,
    Score,
    SliceInterval,
    SliceScore,
    SliceTest,
)
from nifcat.scoring.settings import Settings
from nifcat.scoring.tally import Tally

_LISTS_ON_REQUEST = (
    "slices",
    "averages",
    "rankings",
    "intervals",
    "tests",
    "slice_intervals",
    "slice_tests",
)


@dataclass(kw_only=True)
class Evaluation(Tabular):
    """The scores of some systems on one gold standard. Each list suits `to_pandas`."""

    signature: str
    """The version, the settings and the gold standard. Compare scores only if it is equal."""
    gold: str
    systems: list[str]
    protocol: str
    """How the systems were scored, in words."""
    notes: list[str]
    """The caveats: what a reader must know of how these scores were made."""
    scores: list[Score]
    fuzzy: list[FuzzyScore]
    settings: Settings
    corpora: list[str] = field(default_factory=list)
    """The benchmarks, if the scores were asked for by corpus."""
    slices: list[SliceScore] = field(default_factory=list)
    """By corpus, a system has no rows for a corpus that it was not run on."""
    averages: list[Average] = field(default_factory=list)
    rankings: list[Ranking] = field(default_factory=list)
    intervals: list[Interval] = field(default_factory=list)
    tests: list[PairedTest] = field(default_factory=list)
    slice_intervals: list[SliceInterval] = field(default_factory=list)
    slice_tests: list[SliceTest] = field(default_factory=list)
    resampled: int = field(default=0, repr=False)
    """How many documents or sentences the intervals and the tests rest on."""
    benchmarks: dict[str, "Evaluation"] = field(default_factory=dict, repr=False, compare=False)
    """By corpus, the same rows again as an evaluation of each corpus, with its fuzzy scores."""
    vocabulary: Vocabulary = field(repr=False, compare=False)
    tally: Tally = field(repr=False, compare=False)
    """The counts, from which fuzzy scores at any other α follow."""
    comparison: Comparison | None = field(default=None, repr=False, compare=False)
    """The sets themselves, unless they were on an endpoint."""

    @property
    def inputs(self) -> list[StrPath]:
        """The files that were read, which no output may replace."""
        sets = [self.comparison.gold, *self.comparison.systems] if self.comparison else []
        weights = [self.settings.weights] if self.settings.weights else []
        return [*(file for corpus in sets for file in corpus.inputs), *weights]

    @property
    def has_benchmarks(self) -> bool:
        """Whether it goes by corpus, and has several or a system that was not run on its one."""
        return len(self.corpora) > 1 or (
            bool(self.corpora) and len(self.averages) < len(self.systems)
        )

    @property
    def has_categories(self) -> bool:
        return any(score.category not in (ALL, END_TO_END) for score in self.scores)

    def score(self, system: str | None = None, category: str = END_TO_END) -> Score:
        """One row. A category is its `fel:` local name, `All` or `EndToEnd`."""
        if system is None and len(self.systems) > 1:
            raise SettingError(f"say which system you mean: {', '.join(self.systems)}.")
        rows = {(row.system, row.category): row for row in self.scores}
        return rows[system or self.systems[0], category]

    def list_rows(self) -> list[Score]:
        return self.scores

    def _repr_html_(self) -> str:
        # The tables are made from an evaluation, so their module imports this one.
        from nifcat.scoring.printing.score_formats import make_tables

        return "".join(map(draw_html, make_tables(self)))

    def as_json(self) -> dict[str, object]:
        """What `--format json` prints."""
        about = {"signature": self.signature, "protocol": self.protocol, "notes": self.notes}
        names = ["scores", "fuzzy", *(name for name in _LISTS_ON_REQUEST if getattr(self, name))]
        return about | {name: [dict(vars(row)) for row in getattr(self, name)] for name in names}
