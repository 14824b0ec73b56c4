"""Scoring systems against a gold standard."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Unpack

from nifcat.corpus.fingerprint import compute_fingerprint
from nifcat.corpus.pairing import check_names
from nifcat.corpus.vocabulary import Vocabulary
from nifcat.formats.policy import ReadOptions, start_reading
from nifcat.formats.reading import SetLike, read_sets
from nifcat.runtime.errors import SettingError
from nifcat.runtime.feedback import pluralize
from nifcat.runtime.memory import pause_collector
from nifcat.scoring.comparison import Comparison
from nifcat.scoring.counting import Counts, count
from nifcat.scoring.scores import END_TO_END, Evaluation, SliceScore
from nifcat.scoring.settings import Settings
from nifcat.scoring.signature import Gold, signature
from nifcat.scoring.slices import FEWEST_DOCUMENTS, Slices, resampling_unit
from nifcat.scoring.tally import Tally, macro
from nifcat.scoring.weights import Weights, weights_for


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
    settings, reading = settings or Settings(), start_reading(options)
    if not systems:
        raise SettingError("give at least one system after the gold standard.")
    if endpoint:
        return _on_endpoint(
            endpoint, [str(name) for name in (gold, *systems)], settings, reading.vocabulary
        )
    with pause_collector():
        reference, *answers = read_sets([gold, *systems], options, gold_first=True)
        names, vocabulary = [system.name for system in answers], reference.vocabulary
        check_names(names)
        weights = weights_for(settings.weights, vocabulary)
        if weights is None:
            _check_degrees(
                reference.name, [a.degree for a in reference.annotations() if a.degree is not None]
            )
        comparison = Comparison(reference, answers, settings, reading.wiki)
        comparison.check()
        whole = count(comparison, weights)
        tally = Tally(whole, names, vocabulary, settings)
        result = _evaluation(
            whole,
            tally,
            Gold(reference.name, compute_fingerprint(reference), reference.suggestions),
            settings,
            weights,
            vocabulary,
        )
        result.comparison = comparison
        if settings.by:
            result.slices = list(
                _slices(comparison, tally, weights, Slices(reference, settings.by))
            )
        if settings.macro or settings.intervals:
            _add_by_unit(result, comparison, tally, weights)
    return result


def sweep(evaluation: Evaluation, alphas: list[float]) -> Evaluation:
    """The same comparison's micro-averaged fuzzy scores at other values of α, with rankings."""
    assert evaluation.comparison
    settings = replace(evaluation.settings, alphas=alphas, weights=None, macro=False, sweep=False)
    whole = count(evaluation.comparison, weights_for(None, evaluation.vocabulary))
    tally = Tally(whole, evaluation.systems, evaluation.vocabulary, settings)
    fuzzy = [row for system in range(len(tally.systems)) for row in tally.fuzzy(whole, system)]
    return replace(evaluation, fuzzy=fuzzy, rankings=list(tally.rankings(whole)))


def _on_endpoint(
    url: str, names: list[str], settings: Settings, vocabulary: Vocabulary
) -> Evaluation:
    from nifcat.scoring.remote import count_remotely
    from nifcat.sparql.endpoint import Endpoint

    settings.check_for_endpoint()
    endpoint, weights = Endpoint(url), weights_for(settings.weights, vocabulary)
    gold, *systems = endpoint.find(names, vocabulary.graphs())
    check_names([row["name"] for row in systems])
    whole = count_remotely(endpoint, gold, systems, weights)
    tally = Tally(whole, [row["name"] for row in systems], vocabulary, settings)
    return _evaluation(
        whole,
        tally,
        Gold.published(gold),
        settings,
        weights,
        vocabulary,
    )


def _check_degrees(gold: str, degrees: list[float]) -> None:
    if not all(0 <= degree <= 1 for degree in degrees):
        raise SettingError(f"{gold} has degrees outside 0 to 1. `nifcat validate` shows where.")


def _evaluation(
    whole: Counts,
    tally: Tally,
    gold: Gold,
    settings: Settings,
    weights: Weights,
    vocabulary: Vocabulary,
) -> Evaluation:
    systems = range(len(tally.systems))
    scores = [row for system in systems for row in tally.scores(whole, system)]
    if not scores[-1].gold:
        raise SettingError(f"{gold.name} has no mention to score under these settings.")
    return Evaluation(
        signature(gold, settings, weights, vocabulary),
        gold.name,
        list(tally.systems),
        scores,
        [row for system in systems for row in tally.fuzzy(whole, system)],
        settings,
        vocabulary,
        rankings=list(tally.rankings(whole)) if settings.sweep else [],
        notes=gold.caveats(),
    )


def _slices(
    comparison: Comparison, tally: Tally, weights: Weights, slices: Slices
) -> Iterator[SliceScore]:
    counts = count(comparison, weights, slices)
    for label, part in slices.numbers.items():
        for system in range(len(tally.systems)):
            for score in tally.scores(counts, system, part):
                if slices.has_predictions if score.category == END_TO_END else score.gold:
                    yield SliceScore(**vars(score), slice=label)


def _add_by_unit(
    result: Evaluation, comparison: Comparison, tally: Tally, weights: Weights
) -> None:
    """Macro averages and resampling both start from the counts of each document or sentence."""
    settings, gold = comparison.settings, comparison.gold
    unit = resampling_unit(gold, settings)
    slices = Slices(gold, unit)
    counts, units = count(comparison, weights, slices), range(len(slices.numbers))
    if settings.macro:
        systems = range(len(tally.systems))
        crisp = [[row for s in systems for row in tally.scores(counts, s, u)] for u in units]
        fuzzy = [[row for s in systems for row in tally.fuzzy(counts, s, u)] for u in units]
        result.scores, result.fuzzy = (
            list(macro(result.scores, crisp)),
            list(macro(result.fuzzy, fuzzy)),
        )
        result.notes.append("P, R and F1 are averages over documents.")
    if settings.intervals:
        from nifcat.scoring.uncertainty import Resampler

        if len(units) < 2:
            raise SettingError(f"{gold.name} has just one {unit}, so there is nothing to resample.")
        resampler = Resampler(tally, counts, len(units), settings)
        result.intervals, result.tests = resampler.intervals(), resampler.tests()
        few = ", too few to trust them" if len(units) < FEWEST_DOCUMENTS else ""
        result.notes.append(
            f"The 95% intervals and the tests resample {pluralize(len(units), unit)}{few}."
        )
