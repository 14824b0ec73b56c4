"""The figures. Systems differ in colour, marker and line, so colour alone never carries meaning."""

import io
from collections.abc import Iterator
from itertools import accumulate, cycle
from operator import attrgetter
from typing import Any

import matplotlib
from matplotlib.figure import Figure

from nifcat.scoring.printing.scores import (
    AnyScore,
    intervals_by_row,
    key_of,
    row_label,
    rows_by_section,
)
from nifcat.scoring.scores import ALL, END_TO_END, FUZZY, Evaluation, Score, SliceScore

# Okabe and Ito's palette.
_COLOURS = ("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#000000", "#d55e00", "#56b4e9")
_STYLE: dict[Any, Any] = {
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


def _styles() -> Iterator[dict[str, Any]]:
    lines = cycle(["-", "--", "-.", ":"])
    for colour, marker in zip(cycle(_COLOURS), cycle("osD^vP")):
        yield {"color": colour, "marker": marker, "linestyle": next(lines), "markersize": 5}


def _alpha(evaluation: Evaluation, curves: Evaluation) -> Figure:
    figure = Figure((9.5, 3.6), layout="constrained")
    for axes, name, title in zip(
        figure.subplots(1, 2), ("recall", "f1"), ("Fuzzy recall R*", "F1*"), strict=True
    ):
        for system, style in zip(evaluation.systems, _styles(), strict=False):
            rows = [row for row in curves.fuzzy if row.system == system]
            axes.plot(
                [row.alpha for row in rows],
                [getattr(row, name) for row in rows],
                markevery=5,
                **style,
            )
        axes.set(title=title, xlabel="α, the weight of the non-strict categories", ylim=(0, None))
        axes.grid()
    figure.legend(axes.lines, evaluation.systems, loc="outside right center", handlelength=3)
    return figure


def cumulative(slices: list[SliceScore], system: str) -> list[Score]:
    """The score on the system's best combination, then on its best two, and so on."""
    rows = [row for row in slices if (row.system, row.category) == (system, ALL)]
    rows.sort(key=lambda row: (-row.f1, -row.gold, row.slice))
    columns = (accumulate(map(attrgetter(name), rows)) for name in ("gold", "predicted", "correct"))
    return [Score.of(system, ALL, *totals) for totals in zip(*columns, strict=True)]


def _combinations(evaluation: Evaluation) -> Figure:
    figure = Figure((9.5, 3.4), layout="constrained")
    for axes, name in zip(
        figure.subplots(1, 3, sharey=True), ("precision", "recall", "f1"), strict=True
    ):
        for system, style in zip(evaluation.systems, _styles(), strict=False):
            rows = cumulative(evaluation.slices, system)
            axes.plot(
                [row.gold for row in rows],
                [getattr(row, name) for row in rows],
                markevery=0.2,
                **style,
            )
        axes.set(title=name.capitalize(), xlabel="Gold mentions covered", ylim=(0, 1.03))
        axes.grid()
    figure.legend(axes.lines, evaluation.systems, loc="outside right center", handlelength=3)
    return figure


def _comparison(evaluation: Evaluation) -> Figure:
    order = sorted(evaluation.systems, key=lambda system: evaluation.score(system).f1)
    styles = dict(zip(evaluation.systems, _styles(), strict=False))
    scores: list[AnyScore] = [*evaluation.scores, *evaluation.fuzzy]
    points = {(score.system, key_of(score)): score.f1 for score in scores}
    intervals = intervals_by_row(evaluation)
    # At α = 1 the fuzzy score is the EndToEnd one.
    overall = dict.fromkeys(row for _, row in points if row[0] in (ALL, END_TO_END, FUZZY))
    rows = [row for row in overall if row[1] != 1][:4]
    figure = Figure((9.5, 1.1 + 0.34 * len(order)), layout="constrained")
    for axes, row in zip(
        figure.subplots(1, len(rows), sharex=True, sharey=True, squeeze=False)[0], rows, strict=True
    ):
        for y, system in enumerate(order):
            if interval := intervals.get((system, row)):
                axes.plot(
                    [interval.f1_low, interval.f1_high], [y, y], color=styles[system]["color"]
                )
            axes.plot(points[system, row], y, **styles[system] | {"markersize": 7})
        axes.set(
            title=row_label(*row),
            xlabel="F1*" if row[0] == FUZZY else "F1",
            ylim=(-0.6, len(order) - 0.4),
        )
        axes.set_yticks(range(len(order)), order)
        axes.grid(axis="x")
    return figure


def _heat_map(evaluation: Evaluation) -> Figure:
    rows = {
        (title, label): s
        for title, part in rows_by_section(evaluation).items()
        for label, s in part.items()
    }
    figure = Figure(
        (3.2 + 0.8 * len(evaluation.systems), 1.4 + 0.26 * len(rows)), layout="constrained"
    )
    axes = figure.subplots()
    values = [
        [score.f1 if score.gold else float("nan") for score in scores] for scores in rows.values()
    ]
    mesh = axes.pcolormesh(values, cmap="Blues", vmin=0, vmax=1, edgecolors="white")
    for y, scores in enumerate(rows.values()):
        for x, score in enumerate(scores):
            colour = "white" if score.f1 > 0.6 else "black"
            axes.text(
                x + 0.5,
                y + 0.5,
                f"{score.f1:.2f}" if score.gold else "–",
                ha="center",
                va="center",
                color=colour,
            )
    axes.set_xticks(
        [x + 0.5 for x in range(len(evaluation.systems))],
        evaluation.systems,
        rotation=30,
        ha="left",
    )
    axes.set_yticks([y + 0.5 for y in range(len(rows))], [label for _, label in rows])
    axes.tick_params(length=0, labeltop=True, labelbottom=False)
    axes.invert_yaxis()
    axes.spines[:].set_visible(False)
    figure.colorbar(mesh, label="F1", shrink=0.4)
    return figure


def draw_figures(
    evaluation: Evaluation, curves: Evaluation | None, format: str, heat_map: bool
) -> dict[str, bytes]:
    """Each figure that the data allows, as `svg` or `pdf`. `curves` is a sweep over α."""
    drawn = {}
    with matplotlib.rc_context(_STYLE):
        figures = {"comparison": _comparison(evaluation)}
        if curves:
            figures |= {
                "alpha": _alpha(evaluation, curves),
                "combinations": _combinations(evaluation),
            }
        if heat_map:
            figures["categories"] = _heat_map(evaluation)
        for name, figure in figures.items():
            out = io.BytesIO()
            figure.savefig(
                out, format=format, metadata={"Date" if format == "svg" else "CreationDate": None}
            )
            drawn[name] = out.getvalue()
    return drawn
