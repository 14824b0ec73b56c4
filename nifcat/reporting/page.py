"""The report: one HTML file that needs no network."""

from base64 import b64encode
from dataclasses import replace
from pathlib import Path
from typing import Any, Literal, Unpack

from nifcat.formats.policy import ReadOptions
from nifcat.formats.reading import SetLike, read_sets
from nifcat.pages.rendering import render
from nifcat.reporting.figures import draw_figures
from nifcat.runtime.memory import pause_collector
from nifcat.runtime.output import FIGURE, REPORT, StrPath, open_output, write_text
from nifcat.scoring.evaluation import evaluate, sweep
from nifcat.scoring.outcomes import KINDS, outcomes
from nifcat.scoring.printing.scores import SIGNIFICANCE, key_of, ranking_notes, rows_by_section
from nifcat.scoring.scores import Evaluation
from nifcat.scoring.settings import Settings
from nifcat.scoring.slices import Slices, resampling_unit


def report(
    gold: SetLike,
    *systems: SetLike,
    output: StrPath,
    plots: StrPath | None = None,
    plot_format: Literal["svg", "pdf"] = "svg",
    settings: Settings | None = None,
    **options: Unpack[ReadOptions],
) -> Evaluation:
    """Write a page to explore the scores in, and if `plots` names a folder, its figures too."""
    with pause_collector():
        sets = read_sets([gold, *systems], options, gold_first=True)
        settings = replace(settings or Settings(), by="combination")
        can_resample = len(Slices(sets[0], resampling_unit(sets[0], settings)).numbers) > 1
        evaluation = evaluate(*sets, settings=replace(settings, intervals=can_resample), **options)
        curves = _curves(evaluation)
        figures = draw_figures(evaluation, curves, "svg", heat_map=False)
        page = render(
            "report.html",
            evaluation=evaluation,
            sections=rows_by_section(evaluation),
            figures={name: b64encode(svg).decode() for name, svg in figures.items()},
            rankings=list(ranking_notes(curves)) if curves else [],
            data=_data(evaluation),
            key_of=key_of,
            significance=SIGNIFICANCE,
        )
    write_text(output, page, evaluation.inputs, REPORT)
    if plots is not None:
        for name, content in draw_figures(evaluation, curves, plot_format, heat_map=True).items():
            with open_output(
                Path(plots, f"{name}.{plot_format}"), evaluation.inputs, FIGURE
            ) as out:
                out.write(content)
    return evaluation


def _curves(evaluation: Evaluation) -> Evaluation | None:
    """Fuzzy scores over α, if the gold standard has categories for α to act on."""
    if len(rows_by_section(evaluation)) <= 2:
        return None
    return sweep(evaluation, [n / 50 for n in range(51)])


def _data(evaluation: Evaluation) -> dict[str, Any]:
    """What the page's script needs. Links and categories are numbered, to keep the file small."""
    assert evaluation.comparison
    documents = {
        d.iri: (number, d) for number, d in enumerate(evaluation.comparison.gold.documents)
    }
    words: dict[str, int] = {}
    rows: dict[str, list[Any]] = {system: [] for system in evaluation.systems}
    for o in outcomes(evaluation):
        number, document = documents[o.document]
        lists = o.gold, o.predicted, o.categories, o.correct_categories
        numbered = [[words.setdefault(word, len(words)) for word in values] for values in lists]
        anchor = [o.mention] if document.text is None else []
        rows[o.system].append([number, o.begin, o.end, KINDS.index(o.outcome), *numbered, *anchor])
    return {
        "systems": evaluation.systems,
        "documents": [[iri, document.text or ""] for iri, (_, document) in documents.items()],
        "words": list(words),
        "labels": [[c.name, c.label] for c in evaluation.vocabulary.categories.values()],
        "kinds": KINDS,
        "outcomes": list(rows.values()),
    }
