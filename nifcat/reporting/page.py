"""The report: one HTML file that needs no network."""

from base64 import b64encode
from dataclasses import fields
from pathlib import Path
from typing import Literal, Unpack

from nifcat.formats.policy import Reading, start_reading
from nifcat.formats.reading import SetLike
from nifcat.pages.rendering import map_modules, render
from nifcat.reporting.exploration import Exploration, explore
from nifcat.reporting.outcome_data import collect_outcomes
from nifcat.reporting.score_data import collect_scores, list_rows
from nifcat.reporting.summary import summarize
from nifcat.runtime.memory import pause_collector
from nifcat.runtime.output import FIGURE, REPORT, StrPath, open_output, write_text
from nifcat.runtime.tables import check_format
from nifcat.scoring.evaluation import Evaluation
from nifcat.scoring.evaluator import EvaluationOptions, read_gold_and_systems, split_options
from nifcat.scoring.printing import layout
from nifcat.scoring.settings import Settings


def report(
    gold: SetLike,
    *systems: SetLike,
    output: StrPath,
    plots: StrPath | None = None,
    plot_format: Literal["svg", "pdf"] = "svg",
    percent: bool = False,
    settings: Settings | None = None,
    **options: Unpack[EvaluationOptions],
) -> Evaluation:
    """Write a page to explore the scores in, and if `plots` names a folder, its figures too.

    It takes the settings of `evaluate`, and gives the same result.
    """
    check_format(plot_format, ("svg", "pdf"))
    settings, read_options = split_options(settings, options)
    reading, notation = start_reading(read_options), layout.Notation(percent)
    with pause_collector():
        reference, *others = read_gold_and_systems(gold, systems, settings, read_options)
        exploration = explore(reference, others, settings, reading)
        page = _render_page(exploration, reading, notation)
    inputs = exploration.asked.inputs
    write_text(output, page, inputs, REPORT)
    if plots is not None:
        # matplotlib takes long to load, and a report with no categories may never need it.
        from nifcat.reporting.figures import draw_for_paper

        for name, content in draw_for_paper(exploration, plot_format, notation).items():
            with open_output(Path(plots, f"{name}.{plot_format}"), inputs, FIGURE) as out:
                out.write(content)
    return exploration.asked


def _render_page(exploration: Exploration, reading: Reading, notation: layout.Notation) -> str:
    full, curves, figures = exploration.full, exploration.curves, {}
    if curves:
        from nifcat.reporting.figures import draw_for_page

        figures = {
            name: b64encode(svg).decode() for name, svg in draw_for_page(exploration).items()
        }
    data = collect_scores(exploration, notation) | collect_outcomes(full, list(list_rows(full)))
    return render(
        "report.html",
        evaluation=full,
        signature=exploration.asked.signature,
        summary=summarize(full, notation),
        explanations=layout.explain_rows(full),
        settings=_list_settings(exploration.asked.settings, reading),
        figures=figures,
        rankings=layout.describe_rankings(curves) if curves else [],
        data=data,
        modules=map_modules("pages", "reporting"),
    )


def _list_settings(settings: Settings, reading: Reading) -> dict[str, str]:
    """Each option as the command line calls it, with its value. Those that are off are left out."""
    values = {field.name: getattr(settings, field.name) for field in fields(settings)}
    values |= {"alphas": [f"{a:g}" for a in settings.fuzzy_alphas if a is not None]}
    values |= {"keep_going": reading.keep_going, "kb": reading.kb, "intervals": False}
    # A report is passed on, and the folders of its author's machine are no part of it.
    values["weights"] = settings.weights and Path(settings.weights).name
    for name in ("entities", "same_as", "labels"):
        values[name] = [Path(path).name for path in getattr(settings.entity_files, name)]
    options = {"alphas": "alpha", "exclude": "except"}
    return {
        f"--{options.get(name, name).replace('_', '-')}": _format_setting(value)
        for name, value in values.items()
        if value is not False and value not in (None, [], ())
    }


def _format_setting(value: object) -> str:
    if isinstance(value, list | tuple):
        return ", ".join(value)
    return "yes" if value is True else str(value)
