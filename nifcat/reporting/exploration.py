"""All the figures that a report shows, from one count of the sets."""

from dataclasses import dataclass, replace

from nifcat.corpus.model import Corpus
from nifcat.corpus.passages import find_sentence_starts
from nifcat.formats.policy import Reading
from nifcat.runtime.feedback import silence_notices
from nifcat.scoring import views
from nifcat.scoring.evaluation import Evaluation
from nifcat.scoring.evaluator import Counted, count_in_files, make_evaluation
from nifcat.scoring.label_slices import LabelSlices
from nifcat.scoring.measure import load_measures
from nifcat.scoring.refusals import check_coverages
from nifcat.scoring.scores import SliceScore
from nifcat.scoring.settings import Settings
from nifcat.scoring.tally import rank_curves

CURVE_ALPHAS = [twentieths / 20 for twentieths in range(21)]


@dataclass(kw_only=True)
class Exploration:
    asked: Evaluation
    """What `evaluate` gives for the user's settings. The page has its signature and its slices."""
    full: Evaluation
    """The same scores with intervals and tests, and by corpus if there are several."""
    curves: Evaluation | None
    """The fuzzy scores as α goes from 0 to 1, if there are categories."""
    combinations: list[SliceScore]


def explore(
    gold: Corpus, systems: list[Corpus], settings: Settings, reading: Reading
) -> Exploration:
    has_corpora = settings.by == "corpus" or len({d.corpus for d in gold.documents}) > 1
    widest = replace(
        settings,
        by="corpus" if has_corpora else "document",
        intervals=settings.intervals or _can_resample(gold, settings),
    )
    has_categories = any(annotation.categories for annotation in gold.annotations())
    slices = LabelSlices(gold, by_type=settings.by == "type")
    has_slices = has_categories or settings.by in ("type", "combination")
    counted = count_in_files(gold, systems, widest, reading, slices=slices if has_slices else None)
    check_coverages(counted.coverages, by_corpus=settings.by == "corpus")
    asked = make_evaluation(counted, settings, reading.keep_going)
    with silence_notices():
        widest = widest if has_corpora else replace(widest, by=None)
        full = asked if widest == settings else make_evaluation(counted, widest, reading.keep_going)
        if not full.has_categories:
            return Exploration(asked=asked, full=full, curves=None, combinations=[])
        if settings.weights or settings.by == "type":
            # Other weights do not tell the strict mentions, and types took the combinations' place.
            plain = replace(widest, weights=None, intervals=False, by=None)
            counted = count_in_files(
                gold, systems, plain, reading, slices=LabelSlices(gold, by_type=False)
            )
        return _add_curves(asked, full, counted, reading)


def _can_resample(gold: Corpus, settings: Settings) -> bool:
    takes_sentences = load_measures()[settings.measure].has_spans and not settings.macro
    return len(gold.documents) > 1 or (
        takes_sentences and any(map(find_sentence_starts, gold.documents))
    )


def _add_curves(
    asked: Evaluation, full: Evaluation, counted: Counted, reading: Reading
) -> Exploration:
    plain = replace(full.settings, weights=None, intervals=False, by="combination")
    by_combination = make_evaluation(counted, plain, reading.keep_going)
    tally, whole = by_combination.tally, counted.whole
    curves = [
        views.score_fuzzily(tally, whole, [system], plain.macro, CURVE_ALPHAS)
        for system in range(len(full.systems))
    ]
    # Averaging over documents at a thousand values of α would take too long.
    rankings = rank_curves(curves) if plain.macro else tally.find_rankings()
    fuzzy = [score for curve in curves for score in curve]
    return Exploration(
        asked=asked,
        full=full,
        curves=replace(full, fuzzy=fuzzy, rankings=list(rankings)),
        combinations=by_combination.slices,
    )
