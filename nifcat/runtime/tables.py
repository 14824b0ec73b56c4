"""A table of figures, which can be drawn for a terminal, for Markdown or for LaTeX."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from nifcat.runtime.errors import SettingError
from nifcat.runtime.terminal import strip_controls

TABLE_FORMATS = ("table", "markdown", "latex")


class Cell(NamedTuple):
    text: str
    bold: bool = False


class TableRow(NamedTuple):
    label: str
    cells: list[Cell]


class Section(NamedTuple):
    title: str
    rows: list[TableRow]


class Group(NamedTuple):
    """Columns under one heading. A narrow terminal breaks the table between groups."""

    title: str
    columns: tuple[str, ...]


@dataclass
class Table:
    corner: str
    groups: list[Group]
    """A first group with no title is repeated in each part of a broken table."""
    sections: list[Section]
    notes: list[str] = field(default_factory=list)
    heading: str = ""
    signature: str = ""
    """A last note that is for the record. LaTeX keeps it out of the printed page."""


def check_format(format: str, choices: Sequence[str]) -> None:
    if format not in choices:
        raise SettingError(f"unknown format {format!r}. Choose from {', '.join(choices)}.")


def draw_table(table: Table, format: str, *, color: bool = False) -> str:
    check_format(format, TABLE_FORMATS)
    if format == "table":
        from nifcat.runtime.terminal_tables import draw_for_terminal

        return draw_for_terminal(table, color)
    return _draw_markdown(table) if format == "markdown" else _draw_latex(table)


def _escape_markdown(text: str, bold: bool = False) -> str:
    safe = re.sub(r"[\\`*_|<>\[\]&]", r"\\\g<0>", strip_controls(text))
    return f"**{safe}**" if bold else safe


def _draw_markdown(table: Table) -> str:
    headings = [f"{g.title} {column}".strip() for g in table.groups for column in g.columns]
    rows = [
        list(map(_escape_markdown, [table.corner, *headings])),
        [":--"] + ["--:"] * len(headings),
    ]
    for section in table.sections:
        if section.title:
            rows.append([_escape_markdown(section.title, bold=True)] + [""] * len(headings))
        for label, cells in section.rows:
            rows.append([_escape_markdown(label), *(_escape_markdown(*cell) for cell in cells)])
    grid = "\n".join(f"| {' | '.join(row)} |" for row in rows)
    notes = map(_escape_markdown, [*table.notes, table.signature])
    return "\n\n".join(filter(None, [_escape_markdown(table.heading), grid, *notes])) + "\n"


_LATEX = {character: "\\" + character for character in "&%$#_{}"} | {
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "[": "{[}",
    "α": r"$\alpha$",
    "Δ": r"$\Delta$",
    "–": "--",
}


def _escape_latex(text: str, bold: bool = False) -> str:
    safe = "".join(_LATEX.get(character, character) for character in strip_controls(text))
    return rf"\textbf{{{safe}}}" if bold else safe


def _join_latex_cells(cells: Sequence[str]) -> str:
    return " & ".join(cells) + r" \\"


def _draw_latex(table: Table) -> str:
    """The heading and the notes are printed with the table, so that they cannot be left behind."""
    columns = [column for group in table.groups for column in group.columns]
    titles = [
        rf"\multicolumn{{{len(group.columns)}}}{{c}}{{{_escape_latex(group.title)}}}"
        for group in table.groups
    ]
    lines = [r"% Needs \usepackage{booktabs}"]
    if table.heading:
        lines.append(rf"\noindent{{\small {_escape_latex(table.heading)}\par}}\smallskip\noindent")
    lines += [rf"\begin{{tabular}}{{l{'r' * len(columns)}}}", r"\toprule"]
    if any(columns):
        lines.append(_join_latex_cells(["", *titles]))
        lines.append(_join_latex_cells(list(map(_escape_latex, [table.corner, *columns]))))
    else:
        lines.append(_join_latex_cells([_escape_latex(table.corner), *titles]))
    for section in table.sections:
        lines.append(r"\midrule")
        if section.title:
            title = rf"\textit{{{_escape_latex(section.title)}}}"
            lines.append(rf"\multicolumn{{{len(columns) + 1}}}{{l}}{{{title}}} \\")
        for label, cells in section.rows:
            escaped = [_escape_latex(label), *(_escape_latex(*cell) for cell in cells)]
            lines.append(_join_latex_cells(escaped))
    lines += [r"\bottomrule", r"\end{tabular}\par"]
    if table.notes:
        notes = "\n".join(map(_escape_latex, table.notes))
        lines.append(rf"\smallskip\noindent{{\footnotesize {notes}\par}}")
    if table.signature:
        lines.append(f"% {strip_controls(table.signature)}")
    return "\n".join(lines) + "\n"
