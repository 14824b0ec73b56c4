"""Drawing a `Table` with rich, in as many parts as the width of the terminal needs."""

import textwrap
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from rich import box
from rich.cells import cell_len
from rich.table import Table as RichTable
from rich.text import Text

from nifcat.runtime.tables import Cell, Group, Table
from nifcat.runtime.terminal import get_terminal_width, render_for_terminal, strip_controls

_GAP = 3
"""The spaces that rich puts between two columns."""


class _Block(NamedTuple):
    """The labels or one group, as one column of rich's, which has no headings that span several."""

    width: int
    header: Text
    body: Text


def draw_for_terminal(table: Table, color: bool) -> str:
    width = get_terminal_width()
    repeated, others = [_make_labels(table, width)], list(_make_groups(table))
    if not table.groups[0].title and len(others) > 1:
        repeated.append(others.pop(0))
    parts = [_draw_part(blocks, color) for blocks in _break_into_parts(repeated, others, width)]
    notes = "".join(_wrap(note, width) for note in [*table.notes, table.signature])
    return _wrap(table.heading, width) + "\n".join(filter(None, [*parts, notes]))


def _wrap(text: str, width: int) -> str:
    lines = textwrap.wrap(
        strip_controls(text),
        width,
        subsequent_indent="  ",
        break_long_words=False,
        break_on_hyphens=False,
    )
    return "".join(f"{line}\n" for line in lines)


def _make_labels(table: Table, terminal_width: int) -> _Block:
    longest = max(20, terminal_width - 26)
    lines = []
    for section in table.sections:
        if section.title:
            lines.append(Text.styled(strip_controls(section.title), "bold"))
        for row in section.rows:
            label = strip_controls(f"  {row.label}" if section.title else row.label)
            # The end of a long label, such as a document's IRI, is what tells it from the others.
            lines.append(Text(label if len(label) <= longest else f"  …{label[3 - longest :]}"))
    width = max(line.cell_len for line in [Text(table.corner), *lines])
    return _Block(width, Text(table.corner), Text("\n").join(lines))


def _make_groups(table: Table) -> Iterator[_Block]:
    start = 0
    for group in table.groups:
        stop = start + len(group.columns)
        lines: list[Sequence[Cell]] = []
        for section in table.sections:
            lines += [()] if section.title else []
            lines += [row.cells[start:stop] for row in section.rows]
        yield _make_group(group, lines)
        start = stop


def _make_group(group: Group, lines: list[Sequence[Cell]]) -> _Block:
    names = list(map(Cell, group.columns))
    widths = [
        max(cell_len(cells[index].text) for cells in [names, *lines] if cells)
        for index in range(len(names))
    ]

    def align(cells: Sequence[Cell]) -> Text:
        line = Text()
        for index, (cell, width) in enumerate(zip(cells, widths, strict=False)):
            line.append(" " * (width - cell_len(cell.text) + bool(index)))
            line.append(cell.text, "bold" if cell.bold else None)
        return line

    title = Text.styled(strip_controls(group.title), "bold")
    header = Text("\n").join(line for line in (title, align(names)) if line.plain.strip())
    width = max(title.cell_len, sum(widths) + len(widths) - 1)
    return _Block(width, header, Text("\n").join(map(align, lines)))


def _measure_width(blocks: Sequence[_Block]) -> int:
    return sum(block.width for block in blocks) + _GAP * (len(blocks) - 1)


def _break_into_parts(
    repeated: list[_Block], others: list[_Block], width: int
) -> list[list[_Block]]:
    parts = [list(repeated)]
    for block in others:
        if len(parts[-1]) > len(repeated) and _measure_width([*parts[-1], block]) > width:
            parts.append(list(repeated))
        parts[-1].append(block)
    return parts


def _draw_part(blocks: Sequence[_Block], color: bool) -> str:
    drawn = RichTable(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, header_style="")
    for block in blocks:
        justify: Literal["left", "right"] = "left" if block is blocks[0] else "right"
        drawn.add_column(block.header, justify=justify, width=block.width, no_wrap=True)
    drawn.add_row(*(block.body for block in blocks))
    return render_for_terminal(drawn, color=color, width=_measure_width(blocks))
