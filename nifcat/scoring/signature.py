"""The line that says how scores were computed."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from nifcat.corpus.vocabulary import Vocabulary
from nifcat.runtime.digests import digest, hash_file
from nifcat.runtime.feedback import pluralize
from nifcat.runtime.version import __version__
from nifcat.scoring.settings import Settings
from nifcat.scoring.weights import STATED, Weights
from nifcat.sparql.queries import Row


class Gold(NamedTuple):
    name: str
    fingerprint: str
    suggestions: int

    def caveats(self) -> list[str]:
        suggested = pluralize(self.suggestions, "category", "categories")
        note = f"{self.name} has {suggested} that nifcat suggested and nobody confirmed."
        return [note] if self.suggestions else []

    @classmethod
    def published(cls, row: Row) -> "Gold":
        return cls(row["name"], row["fingerprint"], int(row.get("suggestions", 0)))


def signature(gold: Gold, settings: Settings, weights: Weights, vocabulary: Vocabulary) -> str:
    """Settings that are off are left out."""

    def categories(names: Sequence[str]) -> str:
        return ",".join(sorted(vocabulary.name(vocabulary.require(name)) for name in names))

    fields = {
        "nifcat": __version__,
        "gold": f"{gold.name}@{gold.fingerprint}",
        "suggested": gold.suggestions,
        "measure": settings.measure,
        "nil": settings.nil,
        "alpha": "sweep"
        if settings.sweep
        else ",".join(f"{a:g}" for a in settings.fuzzy_alphas if a is not None),
        "weights": settings.weights
        and (f"{Path(settings.weights).stem}@{digest(repr(weights))}" if weights else STATED),
        "degree": settings.degree == "highest" and "highest",
        "average": settings.macro and "macro",
        "threshold": settings.threshold is not None and repr(float(settings.threshold)),
        "only": categories(settings.only),
        "except": categories(settings.exclude),
        "same-as": "+".join(hash_file(file)[:8] for file in settings.same_as),
        "by": settings.by,
        "resamples": settings.intervals and str(settings.resamples),
        "seed": settings.intervals and str(settings.seed),
        "vocabulary": len(vocabulary.files) > 1 and digest(vocabulary.turtle()),
    }
    return "|".join(f"{name}:{value}" for name, value in fields.items() if value)
