"""Everything that decides a score, apart from the data."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, fields
from numbers import Real
from typing import Literal, TypedDict, get_args

from nifcat.entities.entity_files import EntityFiles, Paths
from nifcat.runtime.errors import SettingError
from nifcat.runtime.output import StrPath

Degree = Literal["lowest", "highest"]
Nil = Literal["link", "ignore"]
Spans = Literal["exact", "words"]
Slicing = Literal["corpus", "document", "type", "combination"]

_SETTINGS_FOR_ENDPOINTS = {"alphas", "sweep", "weights", "degree", "macro", "resamples", "seed"}
_SETTINGS_FOR_ENDPOINTS |= {"entities", "same_as", "labels"}


@dataclass(frozen=True, kw_only=True)
class Settings:
    """By default each corpus is scored by its own protocol, with the paper's fuzzy recall."""

    protocol: str | None = None
    """The name of the protocol to score every corpus by, in place of its own."""
    nil: Nil | None = None
    """Whether NIL is a link like any other or is ignored, whatever the protocol says."""
    spans: Spans | None = None
    """Whether spans must be exact or are widened to words, whatever the protocol says."""
    top: int = 1
    """How many of a span's ranked links may be tried."""
    measure: str = "link"
    alphas: Sequence[float] = (0.0, 0.5, 1.0)
    """The weights of the categories outside the strict set, one fuzzy score for each."""
    sweep: bool = False
    """Take α from 0 to 1, and find where the ranking changes."""
    weights: StrPath | None = None
    """In place of α: a profile, a TOML or Turtle file, or `stated` for the data's own degrees."""
    degree: Degree = "lowest"
    """Which of its alternatives gives a mention its degree."""
    macro: bool = False
    """Average the ratios over documents."""
    threshold: float | None = None
    """Leave out predictions whose confidence is below this."""
    entities: Paths = ()
    """What `resolve` wrote. It makes links equal, and gives entities their names."""
    same_as: Paths = ()
    """Files that make links equal: owl:sameAs or redirect triples, SSSOM, or two columns."""
    labels: Paths = ()
    """Files that give entities their names: rdfs:label triples, or two columns."""
    only: Sequence[str] = ()
    """Keep the gold annotations with one of these categories, in each dimension that they name."""
    exclude: Sequence[str] = ()
    """Leave out the gold annotations with any of these categories."""
    by: Slicing | None = None
    intervals: bool = False
    """Add bootstrap intervals, and paired tests between the systems."""
    resamples: int = 10_000
    seed: int = 0

    def __post_init__(self) -> None:
        # The measures load the corpus model, which `nifcat --help` must not wait for.
        from nifcat.scoring.measure import load_measures

        _check_choice("measure", self.measure, list(load_measures()))
        _check_choice("degree", self.degree, get_args(Degree))
        for name, kind in (("nil", Nil), ("spans", Spans), ("by", Slicing)):
            if getattr(self, name) is not None:
                _check_choice(name, getattr(self, name), get_args(kind))
        self._check_numbers()
        if self.sweep and (self.weights or self.macro):
            raise SettingError("--sweep varies α, so it goes with neither --weights nor --macro.")
        if any(isinstance(value, str) for value in (self.only, self.exclude)):
            raise SettingError("only and exclude each take a list.")

    def _check_numbers(self) -> None:
        if not isinstance(self.alphas, Iterable):
            raise SettingError("alphas takes a list.")
        if not all(isinstance(alpha, Real) and 0 <= float(alpha) <= 1 for alpha in self.alphas):
            raise SettingError("alpha must lie between 0 and 1.")
        if not isinstance(self.top, int) or self.top < 1:
            raise SettingError("top must be a whole number, and at least 1.")
        if not (isinstance(self.threshold or 0, Real) and math.isfinite(self.threshold or 0)):
            raise SettingError("the threshold must be a number.")
        if not 100 <= self.resamples <= 1_000_000:
            raise SettingError("resamples must lie between 100 and 1,000,000.")
        if self.seed < 0:
            raise SettingError("the seed must not be negative.")

    @property
    def entity_files(self) -> EntityFiles:
        return EntityFiles.gather(self.entities, self.same_as, self.labels)

    @property
    def fuzzy_alphas(self) -> list[float | None]:
        """The α of each fuzzy row. There is one row, with none, if weights take its place."""
        if self.weights:
            return [None]
        if self.sweep:
            return [tenths / 10 for tenths in range(11)]
        return list(dict.fromkeys(map(float, self.alphas)))

    def check_for_endpoint(self) -> None:
        """A published set has its keys already, so what would change them needs the files."""
        for field in fields(self):
            value = getattr(self, field.name)
            is_allowed = field.name in _SETTINGS_FOR_ENDPOINTS or value in ("corpus", "document")
            if not is_allowed and value not in (field.default, []):
                option = field.name.replace("_", "-").replace("exclude", "except")
                raise SettingError(f"--{option} needs the files, and cannot run on an endpoint.")


def _check_choice(name: str, value: object, choices: Sequence[str]) -> None:
    if value not in choices:
        raise SettingError(f"{name} must be one of {', '.join(choices)}, and not {value!r}.")


class SettingOptions(TypedDict, total=False):
    """The fields of `Settings`, for functions that take them as keywords."""

    protocol: str | None
    nil: Nil | None
    spans: Spans | None
    top: int
    measure: str
    alphas: Sequence[float]
    sweep: bool
    weights: StrPath | None
    degree: Degree
    macro: bool
    threshold: float | None
    entities: Paths
    same_as: Paths
    labels: Paths
    only: Sequence[str]
    exclude: Sequence[str]
    by: Slicing | None
    intervals: bool
    resamples: int
    seed: int
