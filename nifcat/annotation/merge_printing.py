"""What a merge found, for people and as JSON."""

from typing import TYPE_CHECKING

from nifcat.runtime.json_text import format_json
from nifcat.runtime.tables import Cell, Group, Row, Section, Table, draw_table, strip_controls

if TYPE_CHECKING:
    from nifcat.annotation.merging import Merge


def format_merge(merge: "Merge", format: str = "table") -> str:
    """The agreement between the sets and the ties to review, as `table` or `json`."""
    if format == "json":
        data = {"agreements": [row._asdict() for row in merge.agreements], "alphas": merge.alphas}
        return format_json(data | {"ties": [tie._asdict() for tie in merge.ties]})
    pairs = [
        Row(f"{a.first} – {a.second}", [Cell(f"{a.spans:.2f}"), Cell(f"{a.links:.2f}")])
        for a in merge.agreements
    ]
    alphas = [
        Row(name, [Cell("–" if alpha is None else f"{alpha:.2f}")])
        for name, alpha in merge.alphas.items()
    ]
    tables = (
        Table("Agreement", [Group("", ("Spans (F1)", "Links"))], [Section("", pairs)]),
        Table("Dimension", [Group("", ("Krippendorff's α",))], [Section("", alphas)]),
    )
    ties = [
        strip_controls(
            f"Tie: {t.document} {t.begin}-{t.end} {t.mention!r}: {' or '.join(t.categories)}"
        )
        + "\n"
        for t in merge.ties
    ]
    return "\n".join(
        filter(None, [*(draw_table(table, "table") for table in tables), "".join(ties)])
    )
