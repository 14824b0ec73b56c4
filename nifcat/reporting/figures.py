"""The figures of the page, and those for a paper, which carry their counts and their caveats."""

from collections.abc import Iterator

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from nifcat.reporting.exploration import Exploration
from nifcat.reporting.figure_style import LINE, WIDTH, Style
from nifcat.runtime.feedback import pluralize
from nifcat.scoring.counting import Count
from nifcat.scoring.evaluation import Evaluation
from nifcat.scoring.printing.layout import (
    AnyScore,
    Notation,
    arrange_rows,
    format_gold_counts,
    get_row_key,
    index_intervals,
)
from nifcat.scoring.scores import ALL, END_TO_END, FUZZY, Score, SliceScore


def draw_for_page(exploration: Exploration) -> dict[str, bytes]:
    style = Style(exploration.full.systems, "", "svg")
    with style.apply():
        return {name: style.save(figure) for name, figure in _draw_curves(exploration, style)}


def draw_for_paper(exploration: Exploration, format: str, notation: Notation) -> dict[str, bytes]:
    """Each figure that the data allows, as `svg` or `pdf`."""
    full = exploration.full
    caption = [_describe_gold(full), full.protocol, *full.notes]
    labels = [label for label, _ in _list_table_rows(full)]
    style = Style(full.systems, "".join(caption + labels), format)
    with style.apply():
        figures = {
            "comparison": _draw_comparison(full, style),
            "categories": _draw_heat_map(full, style, notation),
            **dict(_draw_curves(exploration, style)),
        }
        if notation.percent:
            _label_in_percent(figures)
        for figure in figures.values():
            if full.comparison and full.comparison.gold.suggestions:
                figure.suptitle("Categories are in part suggested by a model, and not confirmed")
            style.add_caption(figure, caption)
        return {name: style.save(figure) for name, figure in figures.items()}


def _label_in_percent(figures: dict[str, Figure]) -> None:
    for name, figure in figures.items():
        # The heat map's only scale is its colour bar, which comes last.
        for axes in figure.axes[-1:] if name == "categories" else figure.axes:
            scale = axes.xaxis if name == "comparison" else axes.yaxis
            scale.set_major_formatter(lambda value, _: f"{100 * value:g}")


def _describe_gold(evaluation: Evaluation) -> str:
    assert evaluation.comparison
    mentions = format_gold_counts([evaluation.score(system) for system in evaluation.systems])
    documents = pluralize(len(evaluation.comparison.documents), "document")
    return f"{evaluation.gold}: {mentions} scored gold mentions in {documents}."


def _draw_curves(exploration: Exploration, style: Style) -> Iterator[tuple[str, Figure]]:
    if exploration.curves:
        yield "alpha", _draw_alpha_curves(exploration.curves, style)
    if any(row.category == ALL for row in exploration.combinations):
        yield "combinations", _draw_combinations(exploration.combinations, style)


def _start_figure_with_legend(style: Style) -> Figure:
    legend_height = sum(LINE * lines + 0.06 for lines in style.name_lines)
    size = WIDTH - 1 + style.name_width, max(3.6, legend_height + 0.4)
    return Figure(size, layout="constrained")


def _add_legend(figure: Figure, axes: Axes, style: Style) -> None:
    # matplotlib would leave out a label that starts with an underscore, so they are set afterwards.
    legend = figure.legend(axes.lines, ["-"] * len(style.names), loc="outside right center")
    for text, name in zip(legend.get_texts(), style.names.values(), strict=True):
        text.set_text(name)


def _draw_alpha_curves(curves: Evaluation, style: Style) -> Figure:
    figure = _start_figure_with_legend(style)
    strict, everything = (
        format_gold_counts([row for row in curves.fuzzy if row.alpha == alpha]) for alpha in (0, 1)
    )
    ticks = [f"0\nn = {strict}", "0.25", "0.5", "0.75", f"1\nn = {everything}"]
    panels = {"recall": "Fuzzy recall R*", "f1": "F1*"}
    for axes, (ratio, title) in zip(figure.subplots(1, 2), panels.items(), strict=True):
        for system, look in style.looks.items():
            rows = [row for row in curves.fuzzy if row.system == system]
            values = [getattr(row, ratio) for row in rows]
            axes.plot([row.alpha for row in rows], values, markevery=2, **look)
        axes.set(title=title, xlabel="α, the weight of the non-strict categories", ylim=(0, None))
        axes.set_xticks([0, 0.25, 0.5, 0.75, 1], ticks)
        axes.grid()
    _add_legend(figure, axes, style)
    return figure


def accumulate_best_first(slices: list[SliceScore], system: str) -> Iterator[Score]:
    """The score on the system's best combination, then on its best two, and so on."""
    rows = [row for row in slices if (row.system, row.category) == (system, ALL)]
    total = Count()
    for row in sorted(rows, key=lambda row: (-row.f1, -row.gold, row.slice)):
        total = total.plus(Count(row.gold, row.predicted, row.correct))
        yield Score.from_counts(system, ALL, *total)


def _draw_combinations(slices: list[SliceScore], style: Style) -> Figure:
    figure = _start_figure_with_legend(style)
    curves = {system: list(accumulate_best_first(slices, system)) for system in style.names}
    panels = figure.subplots(1, 3, sharey=True)
    for axes, ratio in zip(panels, ("precision", "recall", "f1"), strict=True):
        for system, look in style.looks.items():
            values = [getattr(row, ratio) for row in curves[system]]
            axes.plot([row.gold for row in curves[system]], values, markevery=0.2, **look)
        axes.set(title=ratio.capitalize(), xlabel="Gold mentions covered", ylim=(0, 1.03))
        axes.grid()
    _add_legend(figure, axes, style)
    return figure


def _list_table_rows(evaluation: Evaluation) -> list[tuple[str, list[AnyScore]]]:
    return [row for section in arrange_rows(evaluation).values() for row in section.items()]


def _draw_comparison(evaluation: Evaluation, style: Style) -> Figure:
    """One panel for each of the first overall rows, with each system's F1 and its interval."""
    worst_first = sorted(evaluation.systems, key=lambda system: evaluation.score(system).f1)
    intervals = index_intervals(evaluation)
    keyed = {get_row_key(scores[0]): scores for _, scores in _list_table_rows(evaluation)}
    # At α = 1 the fuzzy score is the EndToEnd one.
    keys = [key for key in keyed if key.category in (ALL, END_TO_END, FUZZY) and key.alpha != 1][:4]
    row_height = LINE * (1 + max(style.name_lines))
    size = WIDTH - 1 + style.name_width, 1.3 + row_height * len(worst_first)
    figure = Figure(size, layout="constrained")
    (panels,) = figure.subplots(1, len(keys), sharex=True, sharey=True, squeeze=False)
    for axes, key in zip(panels, keys, strict=True):
        for score in keyed[key]:
            y, look = worst_first.index(score.system), style.looks[score.system]
            if interval := intervals.get((score.system, key)):
                axes.plot([interval.f1_low, interval.f1_high], [y, y], color=look["color"])
            axes.plot(score.f1, y, **look | {"markersize": 7})
        axes.set_title(f"{key.label}\nn = {format_gold_counts(keyed[key])}")
        axes.set_xlabel("F1*" if key.category == FUZZY else "F1")
        axes.set_ylim(-0.6, len(worst_first) - 0.4)
        axes.set_yticks(range(len(worst_first)), [style.names[system] for system in worst_first])
        axes.grid(axis="x")
    return figure


def _draw_heat_map(evaluation: Evaluation, style: Style, notation: Notation) -> Figure:
    rows, names = _list_table_rows(evaluation), list(style.names.values())
    column_width = max(0.8, 1.6 * LINE * max(style.name_lines))
    slant = 0.7 * style.name_width
    size = max(5.5, 3.8 + column_width * len(names) + slant / 2), 1.1 + slant + 0.26 * len(rows)
    figure = Figure(size, layout="constrained")
    axes = figure.subplots()
    values = [[score.f1 if score.gold else float("nan") for score in scores] for _, scores in rows]
    mesh = axes.pcolormesh(values, cmap="Blues", vmin=0, vmax=1, edgecolors="white")
    for y, (_, scores) in enumerate(rows):
        for x, score in enumerate(scores):
            text = notation.format_ratio(score.f1, score.gold)
            colour = "white" if score.f1 > 0.6 else "black"
            axes.text(x + 0.5, y + 0.5, text, ha="center", va="center", color=colour)
    labels = [f"{style.spell(label)} (n = {format_gold_counts(scores)})" for label, scores in rows]
    axes.set_yticks([y + 0.5 for y in range(len(rows))], labels)
    axes.tick_params(length=0, labeltop=True, labelbottom=False)
    columns = [x + 0.5 for x in range(len(names))]
    axes.set_xticks(columns, names, rotation=45, ha="left", rotation_mode="anchor")
    axes.invert_yaxis()
    axes.spines[:].set_visible(False)
    figure.colorbar(mesh, label="F1", shrink=0.4)
    return figure
