"""Everything that decides a score, apart from the data."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, get_args, get_type_hints

from nifcat.runtime.errors import SettingError
from nifcat.runtime.output import StrPath


@dataclass(frozen=True, kw_only=True)
class Settings:
    """The defaults are the paper's."""

    alphas: Sequence[float] = (0.0, 0.5, 1.0)
    """The weights of the categories outside the strict set, one fuzzy score for each."""
    sweep: bool = False
    """Take α from 0 to 1, and find where the ranking changes."""
    weights: StrPath | None = None
    """In place of α: a profile, a TOML or Turtle file, or `stated` for the data's own degrees."""
    degree: Literal["lowest", "highest"] = "lowest"
    """Which of its alternatives gives a mention its degree."""
    measure: Literal["link", "recognition", "disambiguation", "overlap", "entities"] = "link"
    macro: bool = False
    """Average the ratios over documents."""
    threshold: float | None = None
    """Leave out predictions whose confidence is below this."""
    nil: Literal["link", "ignore"] = "link"
    """Whether NIL is a link like any other, or NIL mentions and predictions are left out."""
    same_as: Sequence[StrPath] = ()
    """Files that make links equal: owl:sameAs or redirect triples, SSSOM, or two columns."""
    only: Sequence[str] = ()
    """Keep the gold annotations with one of these categories, in each dimension that they name."""
    exclude: Sequence[str] = ()
    by: Literal["corpus", "document", "type", "combination", None] = None
    intervals: bool = False
    """Add bootstrap intervals, and paired tests between the systems."""
    resamples: int = 10_000
    seed: int = 0

    def __post_init__(self) -> None:
        for name in ("degree", "measure", "nil", "by"):
            if getattr(self, name) not in (choices := CHOICES[name]):
                raise SettingError(f"{name} must be one of {', '.join(map(str, choices))}.")
        problems = {
            "alpha must lie between 0 and 1.": not all(0 <= alpha <= 1 for alpha in self.alphas),
            "the threshold must be a number.": not math.isfinite(self.threshold or 0),
            "resamples must lie between 100 and 1,000,000.": not 100 <= self.resamples <= 1e6,
            "the seed must not be negative.": self.seed < 0,
            "--sweep varies α, so it goes with neither --weights nor --macro.": self.sweep
            and (self.weights or self.macro),
            "same_as, only and exclude each take a list.": any(
                isinstance(value, str) for value in (self.same_as, self.only, self.exclude)
            ),
        }
        for problem, present in problems.items():
            if present:
                raise SettingError(problem)

    @property
    def fuzzy_alphas(self) -> list[float | None]:
        """The α of each fuzzy row. There is one row, with none, if weights take its place."""
        if self.weights:
            return [None]
        return (
            [n / 10 for n in range(11)] if self.sweep else [*dict.fromkeys(map(float, self.alphas))]
        )

    def check_for_endpoint(self) -> None:
        """A published set has its keys already, so what would change them needs the files."""
        usual = Settings()
        local = (
            "measure",
            "macro",
            "threshold",
            "nil",
            "same_as",
            "only",
            "exclude",
            "by",
            "intervals",
        )
        for name in local:
            if getattr(self, name) not in (getattr(usual, name), []):
                option = name.replace("_", "-").replace("exclude", "except")
                raise SettingError(f"--{option} needs the files, and cannot run on an endpoint.")


CHOICES = {name: get_args(kind) for name, kind in get_type_hints(Settings).items()}
