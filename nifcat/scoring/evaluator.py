"""Scoring systems against a gold standard, in files or on an endpoint."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Unpack, cast

from nifcat.corpus.fingerprint import compute_fingerprint
from nifcat.corpus.model import Corpus
from nifcat.corpus.naming import check_set_names
from nifcat.corpus.vocabulary import Vocabulary
from nifcat.formats.policy import Reading, ReadOptions, start_reading
from nifcat.formats.reading import SetLike, read_in_role
from nifcat.runtime.errors import SettingError
from nifcat.runtime.feedback import notify
from nifcat.runtime.memory import pause_collector
from nifcat.scoring import views
from nifcat.scoring.comparison import Comparison
from nifcat.scoring.counting import count_locally
from nifcat.scoring.evaluation import Evaluation
from nifcat.scoring.gold_facts import GoldFacts, group_protocols
from nifcat.scoring.label_slices import LabelSlices
from nifcat.scoring.measure import load_measures
from nifcat.scoring.refusals import Coverage
from nifcat.scoring.settings import SettingOptions, Settings
from nifcat.scoring.signature import format_signature
from nifcat.scoring.tally import Tally
from nifcat.scoring.weights import Weights, load_weights

if TYPE_CHECKING:
    from nifcat.sparql.endpoint import Endpoint


class EvaluationOptions(ReadOptions, SettingOptions, total=False):
    """The options of `read`, and the fields of `Settings`."""


def split_options(
    settings: Settings | None, options: EvaluationOptions
) -> tuple[Settings, ReadOptions]:
    """The settings with any of their fields that were given as keywords, and the other options."""
    of_settings = {k: value for k, value in options.items() if k in SettingOptions.__annotations__}
    of_reading = {k: value for k, value in options.items() if k not in of_settings}
    changed = replace(settings or Settings(), **cast(SettingOptions, of_settings))
    return changed, cast(ReadOptions, of_reading)


def read_gold_and_systems(
    gold: SetLike, systems: Sequence[SetLike], settings: Settings, options: ReadOptions
) -> list[Corpus]:
    return read_in_role([gold, *systems], options, "gold", allows_dummy_spans(settings))


def allows_dummy_spans(settings: Settings) -> bool:
    return not load_measures()[settings.measure].has_spans


@dataclass(kw_only=True)
class Counted:
    """What counting found, wherever it was done."""

    gold: GoldFacts
    coverages: list[Coverage]
    whole: views.Scope
    weights: Weights
    vocabulary: Vocabulary
    comparison: Comparison | None = None
    label_slices: LabelSlices | None = None


def evaluate(
    gold: SetLike,
    *systems: SetLike,
    settings: Settings | None = None,
    endpoint: "Endpoint | str | None" = None,
    **options: Unpack[EvaluationOptions],
) -> Evaluation:
    """Score each system by category, overall and fuzzily.

    The fields of `Settings` may be given as keywords too, as in `nil="ignore"`. On an `endpoint`,
    the sets are the names of published ones. Raises a `MismatchError` if a system cannot be
    compared with the gold standard.
    """
    settings, read_options = split_options(settings, options)
    keep_going = start_reading(read_options).keep_going
    with pause_collector():
        if endpoint:
            names = [str(name) for name in (gold, *systems)]
            counted = _count_on_endpoint(endpoint, names, settings, read_options)
            return make_evaluation(counted, settings, keep_going)
        reference, *others = read_gold_and_systems(gold, systems, settings, read_options)
        return score_sets(reference, others, settings, read_options)


def score_sets(
    gold: Corpus,
    systems: list[Corpus],
    settings: Settings,
    options: ReadOptions,
    fingerprint: str | None = None,
) -> Evaluation:
    """Score sets that have been read. The gold standard's `fingerprint` may be known already."""
    reading = start_reading(options)
    counted = count_in_files(gold, systems, settings, reading, fingerprint=fingerprint)
    return make_evaluation(counted, settings, reading.keep_going)


def describe_gold(comparison: Comparison, fingerprint: str | None = None) -> GoldFacts:
    gold = comparison.gold
    uses = {(document.protocol, document.corpus): document for document in gold.documents}
    return GoldFacts(
        name=gold.name,
        fingerprint=fingerprint or compute_fingerprint(gold),
        suggestions=gold.suggestions,
        joined_by=gold.equalities.signature,
        unplaced=gold.unplaced,
        protocols=group_protocols(
            (comparison.get_protocol(document), document.corpus or gold.name)
            for document in uses.values()
        ),
    )


def count_in_files(
    gold: Corpus,
    systems: list[Corpus],
    settings: Settings,
    reading: Reading,
    *,
    fingerprint: str | None = None,
    slices: LabelSlices | None = None,
) -> Counted:
    """`slices` are counted too, whatever the settings ask for."""
    if not systems:
        raise SettingError("give at least one system after the gold standard.")
    check_set_names([system.name for system in systems])
    weights = load_weights(settings.weights, gold.vocabulary)
    if weights is None and not all(0 <= (a.degree or 0) <= 1 for a in gold.annotations()):
        raise SettingError(
            f"{gold.name} has degrees outside 0 to 1. `nifcat validate` shows where."
        )
    comparison = Comparison(gold, systems, settings, reading.kb, reading.keep_going)
    if slices is None and settings.by in ("type", "combination"):
        slices = LabelSlices(gold, by_type=settings.by == "type")
    return Counted(
        gold=describe_gold(comparison, fingerprint),
        coverages=comparison.coverages,
        whole=views.Scope(count_locally(comparison, weights, slices)),
        weights=weights,
        vocabulary=gold.vocabulary,
        comparison=comparison,
        label_slices=slices,
    )


def _count_on_endpoint(
    endpoint: "Endpoint | str", names: list[str], settings: Settings, options: ReadOptions
) -> Counted:
    # The libraries for the network take long to load.
    from nifcat.scoring.published import PublishedComparison
    from nifcat.scoring.published_sets import are_joined_alike
    from nifcat.sparql.endpoint import connect
    from nifcat.sparql.fetching import fetch_corpus

    reading = start_reading(options)
    vocabulary = reading.vocabulary
    if len(names) < 2:
        raise SettingError("give at least one system after the gold standard.")
    settings.check_for_endpoint()
    store, weights = connect(endpoint), load_weights(settings.weights, vocabulary)
    gold, *systems = store.find(names, vocabulary.graphs())
    check_set_names([system["name"] for system in systems])
    signature = settings.entity_files.signature
    if signature and not are_joined_alike([gold, *systems], signature):
        # The keys in the store know nothing of these equalities, so the sets are counted here.
        reference, *others = (fetch_corpus(store, about, options) for about in (gold, *systems))
        return count_in_files(reference, others, settings, reading)
    comparison = PublishedComparison(store, gold, systems, vocabulary, settings.by == "corpus")
    return Counted(
        gold=comparison.describe_gold(),
        coverages=comparison.coverages,
        whole=views.Scope(comparison.count(weights, settings)),
        weights=weights,
        vocabulary=vocabulary,
    )


def make_evaluation(counted: Counted, settings: Settings, keep_going: bool) -> Evaluation:
    gold, vocabulary, whole = counted.gold, counted.vocabulary, counted.whole
    systems = [coverage.system for coverage in counted.coverages]
    has_spans = load_measures()[settings.measure].has_spans
    tally = Tally(whole.total, systems, vocabulary, settings, has_spans)
    scores = views.score_scope(tally, whole, range(len(systems)), settings.macro)
    if not any(score.gold for score in scores):
        hint = " --only needs mentions with those categories." if settings.only else ""
        raise SettingError(f"{gold.name} has no mention to score under these settings.{hint}")
    kept_going = keep_going or bool(gold.unplaced)
    evaluation = Evaluation(
        signature=format_signature(gold, settings, counted.weights, vocabulary, kept_going),
        gold=gold.name,
        systems=systems,
        protocol=_describe_scoring(gold, settings),
        notes=_list_caveats(counted, settings),
        scores=scores,
        fuzzy=views.score_fuzzily(tally, whole, range(len(systems)), settings.macro),
        rankings=list(tally.find_rankings()) if settings.sweep else [],
        settings=settings,
        vocabulary=vocabulary,
        tally=tally,
        comparison=counted.comparison,
    )
    if settings.intervals:
        views.add_intervals(evaluation, whole)
    if counted.label_slices and settings.by in ("type", "combination"):
        views.add_label_slices(evaluation, counted.label_slices)
    elif settings.by == "corpus":
        views.add_corpora(evaluation, whole, counted.coverages)
    elif settings.by == "document":
        views.add_documents(evaluation, whole)
    return evaluation


def _describe_scoring(gold: GoldFacts, settings: Settings) -> str:
    sentences = [f"Scored by {gold.describe_protocols()}."]
    if settings.measure != Settings.measure:
        description = load_measures()[settings.measure].description
        sentences.append(f"A prediction is right if {description}.")
    if settings.top > 1:
        sentences.append(f"Any of a span's first {settings.top} links may be the right one.")
    if settings.only:
        sentences.append(f"Only gold mentions of {', '.join(settings.only)} are scored.")
    if settings.exclude:
        sentences.append(f"Gold mentions of {', '.join(settings.exclude)} are left out.")
    if settings.threshold is not None:
        sentences.append(f"Predictions below a confidence of {settings.threshold:g} are left out.")
    return " ".join(sentences)


def _list_caveats(counted: Counted, settings: Settings) -> list[str]:
    caveats = list(counted.gold.list_caveats())
    of_systems = [
        caveat
        for coverage in counted.coverages
        for caveat in coverage.list_caveats(by_corpus=settings.by == "corpus")
    ]
    if counted.comparison:
        of_systems += counted.comparison.list_caveats()
    for caveat in of_systems:
        notify(caveat)
    caveats += of_systems
    not_run = [c.system for c in counted.coverages if c.corpora_without_file]
    if not_run and settings.by == "corpus":
        caveats.append(
            f"These were not run on every corpus, and have no average: {', '.join(not_run)}. "
            "Any score over all corpora counts the mentions that they never saw as missed."
        )
    if settings.macro:
        caveats.append("P, R and F1 are averages over documents.")
    return caveats
