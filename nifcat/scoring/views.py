"""Everything that follows from the counts of the units: totals, slices, averages and intervals."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from statistics import fmean
from typing import TYPE_CHECKING
from urllib.parse import unquote

from nifcat.rdf.namespaces import DOCUMENTS
from nifcat.runtime.errors import SettingError
from nifcat.runtime.feedback import pluralize
from nifcat.scoring.counting import Counts
from nifcat.scoring.counting_units import FEWEST_DOCUMENTS, Unit
from nifcat.scoring.evaluation import Evaluation
from nifcat.scoring.label_slices import LabelSlices, make_slice_class
from nifcat.scoring.refusals import Coverage
from nifcat.scoring.scores import (
    ALL,
    END_TO_END,
    SIGNIFICANCE,
    Average,
    FuzzyScore,
    Score,
    SliceInterval,
    SliceScore,
    SliceTest,
    count_needed_resamples,
)
from nifcat.scoring.tally import Tally, average_over_documents

if TYPE_CHECKING:
    from nifcat.scoring.uncertainty import Resampler


@dataclass
class Scope:
    """Some units with their counts: the whole gold standard, a corpus or a document."""

    units: Mapping[Unit, Counts]

    @cached_property
    def total(self) -> Counts:
        return Counts.sum(list(self.units.values()))

    def split(self, name_part: Callable[[Unit], str]) -> dict[str, "Scope"]:
        parts: dict[str, dict[Unit, Counts]] = {}
        for unit, counts in self.units.items():
            parts.setdefault(name_part(unit), {})[unit] = counts
        return {name: Scope(units) for name, units in parts.items()}

    @cached_property
    def by_document(self) -> list[Counts]:
        return [document.total for document in self.split(_name_document).values()]


def _name_document(unit: Unit) -> str:
    iri = unit.document or ""
    return unquote(iri.removeprefix(DOCUMENTS)) if iri.startswith(DOCUMENTS) else iri


def score_scope(tally: Tally, scope: Scope, systems: Sequence[int], macro: bool) -> list[Score]:
    def score_all(counts: Counts) -> list[Score]:
        return [row for system in systems for row in tally.score(counts, system)]

    totals = score_all(scope.total)
    if not macro:
        return totals
    return average_over_documents(totals, list(map(score_all, scope.by_document)))


def score_fuzzily(
    tally: Tally, scope: Scope, systems: Sequence[int], macro: bool, alphas: Sequence[float] = ()
) -> list[FuzzyScore]:
    def score_all(counts: Counts) -> list[FuzzyScore]:
        return [row for system in systems for row in tally.score_fuzzily(counts, system, alphas)]

    totals = score_all(scope.total)
    if not macro:
        return totals
    return average_over_documents(totals, list(map(score_all, scope.by_document)))


def _label_rows(scores: list[Score], name: str) -> Iterator[SliceScore]:
    """The rows of one slice, less those of categories that it does not have."""
    for score in scores:
        if score.gold or score.predicted or score.category == END_TO_END:
            yield SliceScore(**vars(score), slice=name)


def add_documents(evaluation: Evaluation, whole: Scope) -> None:
    systems = range(len(evaluation.systems))
    for name, document in whole.split(_name_document).items():
        scores = score_scope(evaluation.tally, document, systems, macro=False)
        evaluation.slices += _label_rows(scores, name)


def add_label_slices(evaluation: Evaluation, slices: LabelSlices) -> None:
    """Types and combinations belong to gold labels, so their slices have no `EndToEnd` row."""
    tally = evaluation.tally
    classes = {**tally.categories, ALL: ""}
    for name, number in slices.numbers.items():
        for index, system in enumerate(tally.systems):
            for row in (row for row in tally.rows if row in classes):
                count = tally.whole.count_class(index, make_slice_class(number, classes[row]))
                evaluation.slices += _label_rows([Score.from_counts(system, row, *count)], name)


def _score_corpora(
    evaluation: Evaluation, whole: Scope, coverages: Sequence[Coverage]
) -> dict[str, Evaluation]:
    """Each corpus is a benchmark of its own, for the systems that were run on it."""
    tally, macro = evaluation.tally, evaluation.settings.macro
    corpora, benchmarks = whole.split(lambda unit: unit.corpus), {}
    for name, corpus in sorted(corpora.items()):
        systems = [n for n, own in enumerate(coverages) if name not in own.corpora_without_file]
        called = name if len(corpora) > 1 else None
        resampler = _prepare_resampling(evaluation, corpus, systems, called) if systems else None
        benchmarks[name] = replace(
            evaluation,
            gold=name,
            corpora=[],
            slices=[],
            averages=[],
            rankings=[],
            slice_intervals=[],
            slice_tests=[],
            systems=[tally.systems[system] for system in systems],
            scores=score_scope(tally, corpus, systems, macro),
            fuzzy=score_fuzzily(tally, corpus, systems, macro),
            resampled=resampler.size if resampler else 0,
            intervals=resampler.estimate_intervals() if resampler else [],
            tests=resampler.test_pairs() if resampler else [],
        )
    return benchmarks


def add_corpora(evaluation: Evaluation, whole: Scope, coverages: Sequence[Coverage]) -> None:
    evaluation.benchmarks = _score_corpora(evaluation, whole, coverages)
    for name, own in evaluation.benchmarks.items():
        evaluation.corpora.append(name)
        evaluation.slices += _label_rows(own.scores, name)
        evaluation.slice_intervals += [SliceInterval(**vars(i), slice=name) for i in own.intervals]
        evaluation.slice_tests += [SliceTest(**vars(test), slice=name) for test in own.tests]
    for coverage in coverages:
        if not coverage.corpora_without_file:
            evaluation.averages.append(_average_corpora(evaluation.slices, coverage.system))


def _average_corpora(slices: Sequence[SliceScore], system: str) -> Average:
    rows = [row for row in slices if (row.system, row.category) == (system, END_TO_END)]
    return Average(
        system=system,
        precision=fmean(row.precision for row in rows),
        recall=fmean(row.recall for row in rows),
        f1=fmean(row.f1 for row in rows),
    )


def add_intervals(evaluation: Evaluation, whole: Scope) -> None:
    resampler = _prepare_resampling(evaluation, whole, range(len(evaluation.systems)), None)
    if resampler is None:
        raise SettingError(
            f"{evaluation.gold} has just one document or sentence, so there is nothing to resample."
        )
    evaluation.intervals, evaluation.tests = resampler.estimate_intervals(), resampler.test_pairs()
    evaluation.resampled = resampler.size
    if evaluation.settings.resamples < (needed := count_needed_resamples(len(evaluation.systems))):
        evaluation.notes.append(
            f"With {len(evaluation.systems)} systems and so few resamples, no corrected p can be "
            f"below {SIGNIFICANCE}. Pass --resamples {2 * needed} or more."
        )


def _prepare_resampling(
    evaluation: Evaluation, scope: Scope, systems: Sequence[int], corpus: str | None
) -> "Resampler | None":
    """The resampler for the whole gold standard or one `corpus`. It notes what is resampled."""
    if not evaluation.settings.intervals:
        return None
    # Only this needs numpy, which takes long to load.
    from nifcat.scoring.uncertainty import Resampler

    units, noun = scope.by_document, "document"
    if len(units) < min(FEWEST_DOCUMENTS, len(scope.units)):
        units, noun = list(scope.units.values()), "sentence"
    where = f" for {corpus}" if corpus else ""
    if evaluation.settings.by == "corpus" and len({unit.corpus for unit in scope.units}) > 1:
        where = " over all corpora together"
    if len(units) < 2:
        evaluation.notes.append(f"There are no intervals{where}, as there is just one {noun}.")
        return None
    are_few = len(units) < FEWEST_DOCUMENTS
    if corpus is None or noun == "sentence" or are_few:
        warning = ", too few to trust them" if are_few else ""
        drawn = pluralize(len(units), noun)
        note = f"The 95% intervals and the tests{where} resample {drawn}{warning}."
        if note not in evaluation.notes:
            evaluation.notes.append(note)
    return Resampler(evaluation.tally, units, systems, evaluation.settings)
