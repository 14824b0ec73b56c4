"""The figures. Systems differ in colour, marker and line, so colour alone never carries meaning."""

import io
import textwrap
from collections.abc import Iterator, Sequence
from itertools import cycle
from typing import Any

import matplotlib
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from nifcat.scoring.counting import Count
from nifcat.scoring.evaluation import Evaluation
from nifcat.scoring.printing.layout import AnyScore, arrange_rows, get_row_key, index_intervals
from nifcat.scoring.scores import ALL, END_TO_END, FUZZY, Score, SliceScore

# This is Okabe and Ito's palette, whose colours stay apart for colour-blind readers.
_COLOURS = ("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#000000", "#d55e00", "#56b4e9")
_MATPLOTLIB_SETTINGS: dict[Any, Any] = {
    "font.size": 10,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "grid.color": "#e3e7ed",
    "legend.frameon": False,
    "text.parse_math": False,
    "svg.hashsalt": "nifcat",
    "svg.fonttype": "none",
    "pdf.fonttype": 42,
}
_WIDTH = 9.5
"""In inches, as all sizes are."""


def draw_figures(
    evaluation: Evaluation, curves: Evaluation | None, format: str, *, stand_alone: bool
) -> dict[str, bytes]:
    """Each figure that the data allows, as `svg` or `pdf`. `curves` is a sweep over α.

    Figures that `stand_alone` carry the protocol and the caveats, and include the heat map.
    """
    with matplotlib.rc_context(_MATPLOTLIB_SETTINGS):
        figures = {"comparison": _draw_comparison(evaluation)}
        if curves:
            figures["alpha"] = _draw_alpha_curves(curves)
            figures["combinations"] = _draw_combinations(evaluation)
        if stand_alone:
            figures["categories"] = _draw_heat_map(evaluation)
            for figure in figures.values():
                _add_caption(figure, [evaluation.protocol, *evaluation.notes])
        return {name: _save(figure, format) for name, figure in figures.items()}


def _save(figure: Figure, format: str) -> bytes:
    out = io.BytesIO()
    # With no date in it, the same figure gives the same bytes.
    figure.savefig(
        out, format=format, metadata={"Date" if format == "svg" else "CreationDate": None}
    )
    return out.getvalue()


def _add_caption(figure: Figure, sentences: Sequence[str]) -> None:
    width, height = figure.get_size_inches()
    lines = textwrap.wrap(" ".join(sentences), int(width * 16))
    figure.set_size_inches(width, height + 0.15 * len(lines))
    figure.supxlabel("\n".join(lines), fontsize=8, color="#566173")


def _assign_styles(systems: Sequence[str]) -> dict[str, dict[str, Any]]:
    looks = zip(systems, cycle(_COLOURS), cycle("osD^vP"), cycle(["-", "--", "-.", ":"]))
    return {
        system: {"color": colour, "marker": marker, "linestyle": line, "markersize": 5}
        for system, colour, marker, line in looks
    }


def _add_legend(figure: Figure, axes: Axes, systems: Sequence[str]) -> None:
    figure.legend(axes.lines, systems, loc="outside right center", handlelength=3)


def _draw_alpha_curves(curves: Evaluation) -> Figure:
    figure = Figure((_WIDTH, 3.6), layout="constrained")
    panels = {"recall": "Fuzzy recall R*", "f1": "F1*"}
    for axes, (ratio, title) in zip(figure.subplots(1, 2), panels.items(), strict=True):
        for system, style in _assign_styles(curves.systems).items():
            rows = [row for row in curves.fuzzy if row.system == system]
            values = [getattr(row, ratio) for row in rows]
            axes.plot([row.alpha for row in rows], values, markevery=5, **style)
        axes.set(title=title, xlabel="α, the weight of the non-strict categories", ylim=(0, None))
        axes.grid()
    _add_legend(figure, axes, curves.systems)
    return figure


def accumulate_best_first(slices: list[SliceScore], system: str) -> Iterator[Score]:
    """The score on the system's best combination, then on its best two, and so on."""
    rows = [row for row in slices if (row.system, row.category) == (system, ALL)]
    total = Count()
    for row in sorted(rows, key=lambda row: (-row.f1, -row.gold, row.slice)):
        total = total.plus(Count(row.gold, row.predicted, row.correct))
        yield Score.from_counts(system, ALL, *total)


def _draw_combinations(evaluation: Evaluation) -> Figure:
    figure = Figure((_WIDTH, 3.4), layout="constrained")
    curves = {
        name: list(accumulate_best_first(evaluation.slices, name)) for name in evaluation.systems
    }
    panels = figure.subplots(1, 3, sharey=True)
    for axes, ratio in zip(panels, ("precision", "recall", "f1"), strict=True):
        for system, style in _assign_styles(evaluation.systems).items():
            values = [getattr(row, ratio) for row in curves[system]]
            axes.plot([row.gold for row in curves[system]], values, markevery=0.2, **style)
        axes.set(title=ratio.capitalize(), xlabel="Gold mentions covered", ylim=(0, 1.03))
        axes.grid()
    _add_legend(figure, axes, evaluation.systems)
    return figure


def _list_table_rows(evaluation: Evaluation) -> list[tuple[str, list[AnyScore]]]:
    return [row for section in arrange_rows(evaluation).values() for row in section.items()]


def _draw_comparison(evaluation: Evaluation) -> Figure:
    """One panel for each of the first overall rows, with each system's F1 and its interval."""
    worst_first = sorted(evaluation.systems, key=lambda system: evaluation.score(system).f1)
    styles, intervals = _assign_styles(evaluation.systems), index_intervals(evaluation)
    keyed = {get_row_key(scores[0]): scores for _, scores in _list_table_rows(evaluation)}
    # At α = 1 the fuzzy score is the EndToEnd one.
    keys = [key for key in keyed if key.category in (ALL, END_TO_END, FUZZY) and key.alpha != 1][:4]
    figure = Figure((_WIDTH, 1.1 + 0.34 * len(worst_first)), layout="constrained")
    (panels,) = figure.subplots(1, len(keys), sharex=True, sharey=True, squeeze=False)
    for axes, key in zip(panels, keys, strict=True):
        for score in keyed[key]:
            y, style = worst_first.index(score.system), styles[score.system]
            if interval := intervals.get((score.system, key)):
                axes.plot([interval.f1_low, interval.f1_high], [y, y], color=style["color"])
            axes.plot(score.f1, y, **style | {"markersize": 7})
        axes.set(title=key.label, xlabel="F1*" if key.category == FUZZY else "F1")
        axes.set_ylim(-0.6, len(worst_first) - 0.4)
        axes.set_yticks(range(len(worst_first)), worst_first)
        axes.grid(axis="x")
    return figure


def _draw_heat_map(evaluation: Evaluation) -> Figure:
    rows, systems = _list_table_rows(evaluation), evaluation.systems
    figure = Figure((3.2 + 0.8 * len(systems), 1.4 + 0.26 * len(rows)), layout="constrained")
    axes = figure.subplots()
    values = [[score.f1 if score.gold else float("nan") for score in scores] for _, scores in rows]
    mesh = axes.pcolormesh(values, cmap="Blues", vmin=0, vmax=1, edgecolors="white")
    for y, (_, scores) in enumerate(rows):
        for x, score in enumerate(scores):
            text = f"{score.f1:.2f}" if score.gold else "–"
            colour = "white" if score.f1 > 0.6 else "black"
            axes.text(x + 0.5, y + 0.5, text, ha="center", va="center", color=colour)
    axes.set_xticks([x + 0.5 for x in range(len(systems))], systems, rotation=30, ha="left")
    axes.set_yticks([y + 0.5 for y in range(len(rows))], [label for label, _ in rows])
    axes.tick_params(length=0, labeltop=True, labelbottom=False)
    axes.invert_yaxis()
    axes.spines[:].set_visible(False)
    figure.colorbar(mesh, label="F1", shrink=0.4)
    return figure
