"""What a merge found, for people and as JSON."""

from nifcat.annotation.merging import Merge, Tie
from nifcat.runtime.json_text import format_json
from nifcat.runtime.tables import Cell, Group, Section, Table, TableRow, check_format, draw_table
from nifcat.runtime.terminal import strip_controls


def format_merge(merge: Merge, format: str = "table", *, color: bool = False) -> str:
    """The agreement between the sets and the ties to review, as `table` or `json`."""
    check_format(format, ("table", "json"))
    if format == "json":
        return format_json(
            {
                "agreements": [agreement._asdict() for agreement in merge.agreements],
                "alphas": merge.alphas,
                "ties": [tie._asdict() for tie in merge.ties],
            }
        )
    tables = _tabulate_agreements(merge), _tabulate_alphas(merge)
    parts = [draw_table(table, "table", color=color) for table in tables]
    if merge.ties:
        parts.append("".join(map(_format_tie, merge.ties)))
    return "\n".join(parts)


def _tabulate_agreements(merge: Merge) -> Table:
    rows = [
        TableRow(f"{a.first} – {a.second}", [Cell(f"{a.spans:.2f}"), Cell(f"{a.links:.2f}")])
        for a in merge.agreements
    ]
    return Table("Agreement", [Group("", ("Spans (F1)", "Links"))], [Section("", rows)])


def _tabulate_alphas(merge: Merge) -> Table:
    rows = [
        TableRow(dimension, [Cell("–" if alpha is None else f"{alpha:.2f}")])
        for dimension, alpha in merge.alphas.items()
    ]
    return Table("Dimension", [Group("", ("Krippendorff's α",))], [Section("", rows)])


def _format_tie(tie: Tie) -> str:
    place = f"{tie.document} {tie.begin}-{tie.end} {tie.mention!r}"
    return strip_controls(f"Tie: {place}: {' or '.join(tie.categories)}") + "\n"
