"""Scoring systems against a gold standard."""

from collections.abc import Iterator
from typing import Unpack

from nifcat.corpus.fingerprint import fingerprint
from nifcat.corpus.pairing import check_names
from nifcat.corpus.vocabulary import ANNOTATION, Vocabulary
from nifcat.digests import digest
from nifcat.errors import SettingError
from nifcat.formats.policy import ReadOptions, start_reading
from nifcat.formats.reading import SetLike, read_all
from nifcat.memory import collector_paused
from nifcat.scoring.comparison import Comparison
from nifcat.scoring.counting import OF_GOLD, WHOLE, Counts, count
from nifcat.scoring.scores import (
    ALL,
    END_TO_END,
    Evaluation,
    FuzzyScore,
    Score,
    harmonic_mean,
    ratio,
)
from nifcat.scoring.settings import Settings
from nifcat.version import __version__


def evaluate(
    gold: SetLike,
    *systems: SetLike,
    settings: Settings | None = None,
    endpoint: str | None = None,
    **options: Unpack[ReadOptions],
) -> Evaluation:
    """Score each system by category, overall and fuzzily.

    On an `endpoint`, the sets are names, and the counting is done there.
    Raises a `MismatchError` if a system cannot be compared with the gold standard.
    """
    settings = settings or Settings()
    if not systems:
        raise SettingError("give at least one system after the gold standard.")
    if endpoint:
        from nifcat.scoring.remote import count_remotely
        from nifcat.store.endpoint import Endpoint

        store, vocabulary = Endpoint(endpoint), start_reading(options).vocabulary
        truth, *others = store.find([str(name) for name in (gold, *systems)])
        names = [row["name"] for row in others]
        check_names(names)
        counts = count_remotely(
            store, truth, others, None if settings.weights else _weights(vocabulary)
        )
        return _evaluation(counts, truth["name"], truth["fingerprint"], names, vocabulary, settings)
    with collector_paused():
        reference, *answers = read_all([gold, *systems], **options)
        names = [system.name for system in answers]
        check_names(names)
        vocabulary = reference.vocabulary
        counts = count(
            Comparison(reference, answers, settings, start_reading(options).wiki),
            None if settings.weights else _weights(vocabulary),
        )
        return _evaluation(
            counts, reference.name, fingerprint(reference), names, vocabulary, settings
        )


def _weights(vocabulary: Vocabulary) -> dict[str, float]:
    """The weights at α = 0. Fuzzy sums are linear in α, so one count serves every α."""
    return {iri: float(category.strict) for iri, category in vocabulary.categories.items()}


def _evaluation(
    counts: Counts,
    gold: str,
    gold_digest: str,
    systems: list[str],
    vocabulary: Vocabulary,
    settings: Settings,
) -> Evaluation:
    scores, fuzzy = [], []
    for index, system in enumerate(systems):
        rows = list(_scores(counts, index, system, vocabulary))
        scores += rows
        for alpha in [None] if settings.weights else map(float, settings.alphas):
            total, found = (_degree_sum(counts, side, alpha) for side in (OF_GOLD, index))
            precision, recall = rows[-1].precision, ratio(found, total)
            f1 = harmonic_mean(precision, recall)
            fuzzy.append(FuzzyScore(system, alpha, precision, recall, f1, total))
    fields = {"nifcat": __version__, "gold": f"{gold}@{gold_digest}", **settings.signature()}
    if len(vocabulary.files) > 1:
        fields["vocabulary"] = digest(vocabulary.turtle())
    signature = "|".join(f"{name}:{value}" for name, value in fields.items())
    return Evaluation(signature, gold, systems, scores, fuzzy, vocabulary)


def _scores(counts: Counts, index: int, system: str, vocabulary: Vocabulary) -> Iterator[Score]:
    mentions = counts.mentions
    rows = {iri: category.name for iri, category in vocabulary.categories.items()}
    if not any(mentions["gold", OF_GOLD, WHOLE, iri] for iri in rows):
        rows = {}
    for iri, name in (rows | {ANNOTATION: ALL}).items():
        gold, correct = (
            mentions["gold", OF_GOLD, WHOLE, iri],
            mentions["correct", index, WHOLE, iri],
        )
        yield Score.of(system, name, gold, mentions["predicted", index, WHOLE, iri], correct)
    yield Score.of(system, END_TO_END, gold, mentions["linked", index, WHOLE, ""], correct)


def _degree_sum(counts: Counts, side: int, alpha: float | None) -> float:
    return sum(
        mentions * (lowest or alpha or 0)
        for (system, _, lowest, _), mentions in sorted(counts.degrees.items())
        if system == side
    )
