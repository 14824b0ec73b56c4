"""One table, drawn for a terminal, for Markdown or for LaTeX."""

import re
import shutil
import textwrap
from dataclasses import dataclass, field
from typing import NamedTuple


class Cell(NamedTuple):
    text: str
    bold: bool = False


class Row(NamedTuple):
    label: str
    cells: list[Cell]


class Section(NamedTuple):
    title: str
    rows: list[Row]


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

    def headings(self) -> list[str]:
        return [
            f"{group.title} {column}".strip() for group in self.groups for column in group.columns
        ]


def strip_controls(text: str) -> str:
    """Text from a file, with nothing left in it that a terminal would obey."""
    return re.sub(r"[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]", " ", text)


def styled(text: str, code: str) -> str:
    """ANSI styling, which the command line strips when its output is not a terminal."""
    return f"\x1b[{code}m{text}\x1b[0m" if text.strip() else text


def draw_table(table: Table, format: str) -> str:
    return {"table": _terminal, "markdown": _markdown, "latex": _latex}[format](table)


def _terminal(table: Table) -> str:
    from rich.cells import cell_len

    def pad(text: str, width: int, left: bool = False) -> str:
        space = " " * (width - cell_len(text))
        return text + space if left else space + text

    width = shutil.get_terminal_size().columns
    rows = [row for section in table.sections for row in section.rows]
    labels = [
        strip_controls(f"  {r.label}" if s.title else r.label)
        for s in table.sections
        for r in s.rows
    ]
    # The end of a long label, such as a document's IRI, is what tells it from the others.
    longest = max(20, width - 26)
    labels = [label if len(label) <= longest else f"  …{label[3 - longest :]}" for label in labels]
    label_width = max(map(cell_len, [table.corner, *labels]))
    columns, at = [], 0
    for group in table.groups:
        indexes = range(at, at := at + len(group.columns))
        sizes = [
            max(cell_len(text) for text in [name, *(row.cells[i].text for row in rows)])
            for name, i in zip(group.columns, indexes, strict=True)
        ]
        title = strip_controls(group.title)
        size = max(cell_len(title), sum(sizes) + len(sizes) - 1)
        sizes[0] += size - (sum(sizes) + len(sizes) - 1)
        lines = [styled(pad(title, size), "1"), " ".join(map(pad, group.columns, sizes))]
        for row in rows:
            cells = [
                (pad(row.cells[i].text, s), row.cells[i].bold)
                for i, s in zip(indexes, sizes, strict=True)
            ]
            lines.append(" ".join(styled(text, "1") if bold else text for text, bold in cells))
        columns.append((size, lines))

    fixed = [(label_width, [pad(text, label_width, True) for text in ["", table.corner, *labels]])]
    if not table.groups[0].title and len(columns) > 1:
        fixed.append(columns.pop(0))
    parts = [list(fixed)]
    for column in columns:
        if len(parts[-1]) > len(fixed) and sum(s + 3 for s, _ in [*parts[-1], column]) - 3 > width:
            parts.append(list(fixed))
        parts[-1].append(column)

    out = []
    for part in parts:
        joined = iter("   ".join(line).rstrip() for line in zip(*(c for _, c in part), strict=True))
        out += [
            *filter(None, [next(joined), next(joined)]),
            "─" * (sum(s + 3 for s, _ in part) - 3),
        ]
        for section in table.sections:
            if section.title:
                out.append(styled(strip_controls(section.title), "1"))
            out += [next(joined) for _ in section.rows]
        out.append("")
    for note in table.notes:
        out += textwrap.wrap(
            strip_controls(note),
            width,
            subsequent_indent="  ",
            break_long_words=False,
            break_on_hyphens=False,
        )
    return "\n".join(out).rstrip("\n") + "\n"


def _markdown(table: Table) -> str:
    def text(raw: str, bold: bool = False) -> str:
        safe = re.sub(r"[\\`*_|<>\[\]&]", r"\\\g<0>", strip_controls(raw))
        return f"**{safe}**" if bold else safe

    headings = table.headings()
    lines = [[text(h) for h in (table.corner, *headings)], [":--", *["--:"] * len(headings)]]
    for section in table.sections:
        if section.title:
            lines.append([text(section.title, True), *[""] * len(headings)])
        lines += [[text(r.label), *(text(*cell) for cell in r.cells)] for r in section.rows]
    body = "".join(f"| {' | '.join(line)} |\n" for line in lines)
    return body + "".join(f"\n{text(note)}\n" for note in table.notes)


_LATEX = {c: "\\" + c for c in "&%$#_{}"} | {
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


def _latex(table: Table) -> str:
    def text(raw: str, bold: bool = False) -> str:
        safe = "".join(_LATEX.get(character, character) for character in strip_controls(raw))
        return rf"\textbf{{{safe}}}" if bold else safe

    columns = [column for group in table.groups for column in group.columns]
    titles = [rf"\multicolumn{{{len(g.columns)}}}{{c}}{{{text(g.title)}}}" for g in table.groups]
    lines = [r"% Needs \usepackage{booktabs}", rf"\begin{{tabular}}{{l{'r' * len(columns)}}}"]
    lines += [r"\toprule", " & ".join(["", *titles]) + r" \\"]
    lines.append(" & ".join(map(text, [table.corner, *columns])) + r" \\")
    for section in table.sections:
        lines.append(r"\midrule")
        if section.title:
            title = rf"\textit{{{text(section.title)}}}"
            lines.append(rf"\multicolumn{{{len(columns) + 1}}}{{l}}{{{title}}} \\")
        for row in section.rows:
            lines.append(" & ".join([text(row.label), *(text(*c) for c in row.cells)]) + r" \\")
    lines += [r"\bottomrule", r"\end{tabular}", *(f"% {strip_controls(n)}" for n in table.notes)]
    return "\n".join(lines) + "\n"
