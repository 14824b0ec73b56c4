"""The report: one HTML file that needs no network."""

from base64 import b64encode
from dataclasses import replace
from pathlib import Path
from typing import Literal, Unpack

from nifcat.corpus.model import Corpus
from nifcat.corpus.passages import find_sentence_starts
from nifcat.formats.policy import ReadOptions
from nifcat.formats.reading import SetLike
from nifcat.pages.rendering import render
from nifcat.reporting.figures import draw_figures
from nifcat.reporting.script_data import collect_script_data
from nifcat.runtime.feedback import silence_notices
from nifcat.runtime.memory import pause_collector
from nifcat.runtime.output import FIGURE, REPORT, StrPath, open_output, write_text
from nifcat.runtime.tables import Table, check_format
from nifcat.scoring.evaluation import Evaluation
from nifcat.scoring.evaluator import (
    EvaluationOptions,
    evaluate,
    read_gold_and_systems,
    split_options,
)
from nifcat.scoring.measure import load_measures
from nifcat.scoring.printing import layout
from nifcat.scoring.printing.benchmark_tables import make_benchmark_table
from nifcat.scoring.settings import Settings

_CURVE_ALPHAS = [fiftieths / 50 for fiftieths in range(51)]


def report(
    gold: SetLike,
    *systems: SetLike,
    output: StrPath,
    plots: StrPath | None = None,
    plot_format: Literal["svg", "pdf"] = "svg",
    settings: Settings | None = None,
    **options: Unpack[EvaluationOptions],
) -> Evaluation:
    """Write a page to explore the scores in, and if `plots` names a folder, its figures too."""
    check_format(plot_format, ("svg", "pdf"))
    settings, read_options = split_options(settings, options)
    with pause_collector():
        sets = read_gold_and_systems(gold, systems, settings, read_options)
        settings = replace(settings, by="combination", intervals=_can_resample(sets[0], settings))
        evaluation = evaluate(*sets, settings=settings, **read_options)
        curves = (
            _trace_curves(evaluation, sets, read_options) if evaluation.has_categories else None
        )
        page = _render_page(evaluation, curves, _tabulate_benchmarks(sets, settings, read_options))
    write_text(output, page, evaluation.inputs, REPORT)
    if plots is not None:
        figures = draw_figures(evaluation, curves, plot_format, stand_alone=True)
        for name, content in figures.items():
            path = Path(plots, f"{name}.{plot_format}")
            with open_output(path, evaluation.inputs, FIGURE) as out:
                out.write(content)
    return evaluation


def _can_resample(gold: Corpus, settings: Settings) -> bool:
    takes_sentences = load_measures()[settings.measure].has_spans and not settings.macro
    return len(gold.documents) > 1 or (
        takes_sentences and any(map(find_sentence_starts, gold.documents))
    )


def _trace_curves(evaluation: Evaluation, sets: list[Corpus], options: ReadOptions) -> Evaluation:
    """The evaluation with micro-averaged fuzzy scores over α, and the rankings that they give."""
    tally = evaluation.tally
    if evaluation.settings.weights:
        # Other weights do not show which mentions are strict, so these need a count of their own.
        plain = replace(evaluation.settings, weights=None, macro=False, by=None, intervals=False)
        with silence_notices():
            tally = evaluate(*sets, settings=plain, **options).tally
    systems = range(len(tally.systems))
    fuzzy = [row for n in systems for row in tally.score_fuzzily(tally.whole, n, _CURVE_ALPHAS)]
    return replace(evaluation, fuzzy=fuzzy, rankings=list(tally.find_rankings()))


def _tabulate_benchmarks(
    sets: list[Corpus], settings: Settings, options: ReadOptions
) -> Table | None:
    """Systems by corpora, if the gold standard has several."""
    if len({document.corpus for document in sets[0].documents}) < 2:
        return None
    with silence_notices():
        by_corpus = evaluate(
            *sets, settings=replace(settings, by="corpus", intervals=False), **options
        )
    return make_benchmark_table(by_corpus, layout.Notation(percent=False))


def _render_page(
    evaluation: Evaluation, curves: Evaluation | None, benchmarks: Table | None
) -> str:
    figures = draw_figures(evaluation, curves, "svg", stand_alone=False)
    return render(
        "report.html",
        evaluation=evaluation,
        benchmarks=benchmarks,
        sections=layout.arrange_rows(evaluation),
        figures={name: b64encode(svg).decode() for name, svg in figures.items()},
        rankings=layout.describe_rankings(curves) if curves else [],
        data=collect_script_data(evaluation),
        layout=layout,
    )
