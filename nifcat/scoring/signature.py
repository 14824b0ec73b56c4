"""The line that says how scores were computed."""

from collections.abc import Sequence
from pathlib import Path

from nifcat.corpus.protocols import DEFAULT_PROTOCOL
from nifcat.corpus.vocabulary import Vocabulary
from nifcat.runtime.digests import digest
from nifcat.runtime.version import __version__
from nifcat.scoring.gold_facts import GoldFacts
from nifcat.scoring.settings import Settings
from nifcat.scoring.weights import STATED, Weights


def format_signature(
    gold: GoldFacts, settings: Settings, weights: Weights, vocabulary: Vocabulary, kept_going: bool
) -> str:
    """Settings that are off are left out."""

    def name_categories(names: Sequence[str]) -> str:
        return ",".join(sorted(vocabulary.name(vocabulary.require(name)) for name in names))

    protocols = ",".join(protocol.name for protocol in gold.protocols)
    nil_rules = {"ignore" if protocol.ignores_nil else "link" for protocol in gold.protocols}
    alphas = ",".join(f"{alpha:g}" for alpha in settings.fuzzy_alphas if alpha is not None)
    fields = {
        "nifcat": __version__,
        "gold": f"{gold.name}@{gold.fingerprint}",
        "suggested": gold.suggestions or None,
        "protocol": None if protocols == DEFAULT_PROTOCOL else protocols,
        "measure": settings.measure,
        "nil": ",".join(sorted(nil_rules)),
        "spans": settings.spans,
        "top": settings.top if settings.top > 1 else None,
        "keep-going": "yes" if kept_going else None,
        "alpha": "sweep" if settings.sweep else alphas,
        "weights": _name_weights(settings, weights),
        "degree": "highest" if settings.degree == "highest" else None,
        "average": "macro" if settings.macro else None,
        "threshold": None if settings.threshold is None else float(settings.threshold),
        "only": name_categories(settings.only),
        "except": name_categories(settings.exclude),
        **dict(part.split(":") for part in gold.joined_by.split("|") if part),
        "by": settings.by,
        "resamples": settings.resamples if settings.intervals else None,
        "seed": settings.seed if settings.intervals else None,
        "vocabulary": digest(vocabulary.turtle()) if len(vocabulary.files) > 1 else None,
    }
    return "|".join(f"{name}:{value}" for name, value in fields.items() if value not in (None, ""))


def _name_weights(settings: Settings, weights: Weights) -> str | None:
    if not settings.weights:
        return None
    return STATED if weights is None else f"{Path(settings.weights).stem}@{digest(repr(weights))}"
