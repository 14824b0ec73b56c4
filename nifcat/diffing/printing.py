"""A diff as text for people, or as JSON or CSV."""

from collections import Counter
from collections.abc import Iterator, Sequence

from nifcat.corpus.naming import iri_to_name
from nifcat.diffing.differ import Diff
from nifcat.diffing.differences import KINDS, Difference
from nifcat.diffing.effects import STRAYS, Effect
from nifcat.rdf.namespaces import DOCUMENTS
from nifcat.runtime.feedback import pluralize
from nifcat.runtime.json_text import format_json
from nifcat.runtime.spreadsheet import format_csv
from nifcat.runtime.tables import Cell, Group, Section, Table, TableRow, check_format, draw_table
from nifcat.runtime.terminal import apply_style, strip_controls
from nifcat.scoring.evaluation import Evaluation

_HEADINGS = {
    "added": "Mentions added",
    "removed": "Mentions removed",
    "span": "Spans moved",
    "link": "Links changed",
    "categories": "Categories changed",
    "types": "Entity types changed",
    "text": "Texts changed",
    "document": "Documents changed",
    "fixed": "Fixed",
    "broke": "Broke",
}
_BOLD = "1"
_AROUND = 30


def format_diff(diff: Diff, format: str = "text", limit: int = 10, *, color: bool = False) -> str:
    """As `text`, `json` or `csv`. The text shows `limit` rows of each kind, or all if that is 0."""
    check_format(format, ("text", "json", "csv"))
    rows: Sequence[Difference | Effect] = diff.effects if diff.evaluation else diff.differences
    if format == "json":
        return format_json(_describe_as_json(diff))
    if format == "csv":
        header = Effect._fields if diff.evaluation else Difference._fields
        cells = ([" ".join(v) if isinstance(v, list) else v for v in row] for row in rows)
        return format_csv([header, *cells])
    lines = [line for kind in _HEADINGS for line in _list_kind(rows, kind, limit, color)]
    if diff.evaluation:
        table = _tabulate_counts(diff, diff.evaluation)
        return "\n".join([*lines, draw_table(table, "table", color=color)])
    return "\n".join([*lines, _summarize(diff)]) + "\n"


def _describe_as_json(diff: Diff) -> dict[str, object]:
    names = {"old": diff.old, "new": diff.new}
    if diff.evaluation is None:
        return {**names, "differences": [row._asdict() for row in diff.differences]}
    return {
        **names,
        "signature": diff.evaluation.signature,
        "counts": [row._asdict() for row in diff.counts],
        "effects": [row._asdict() for row in diff.effects],
    }


def _list_kind(
    rows: Sequence[Difference | Effect], kind: str, limit: int, color: bool
) -> Iterator[str]:
    def embolden(text: str) -> str:
        return apply_style(text, _BOLD) if color else text

    chosen = [row for row in rows if row.kind == kind]
    if not chosen:
        return
    yield f"{embolden(_HEADINGS[kind])} ({len(chosen):,})"
    for row in chosen[: limit or None]:
        offsets = "" if kind == "document" else f" {row.begin}-{row.end}"
        place = iri_to_name(row.document, DOCUMENTS) + offsets
        yield strip_controls(f"  {place}: {_describe_change(row)}")
        before, after = strip_controls(row.before[-_AROUND:]), strip_controls(row.after[:_AROUND])
        if offsets and (before or row.mention or after):
            yield f"    | {before}{embolden(f'[{strip_controls(row.mention)}]')}{after}"
    if 0 < limit < len(chosen):
        yield f"  … and {len(chosen) - limit:,} more (--limit 0 shows all)"
    yield ""


def _describe_change(row: Difference | Effect) -> str:
    if row.kind in ("added", "removed"):
        return row.old or row.new
    if row.kind in ("span", "text"):
        return f'"{row.old}" → "{row.new}"'
    change = f"{row.old or 'nothing'} → {row.new or 'nothing'}"
    if isinstance(row, Effect) and not row.gold:
        return f"{change}, where the gold standard has nothing"
    return change


def _summarize(diff: Diff) -> str:
    counts = Counter(difference.kind for difference in diff.differences)
    if not counts:
        return strip_controls(f"{diff.old} and {diff.new} have the same annotations.")
    parts = ", ".join(f"{kind} {counts[kind]:,}" for kind in KINDS if counts[kind])
    changes = pluralize(counts.total(), "change")
    return strip_controls(f"{changes} from {diff.old} to {diff.new}: {parts}.")


def _tabulate_counts(diff: Diff, evaluation: Evaluation) -> Table:
    categories = {c.name: c for c in evaluation.vocabulary.categories.values()}
    sections: dict[str, list[TableRow]] = {}
    for name, fixed, broke in diff.counts:
        category = categories.get(name)
        cells = [Cell(f"{fixed:,}"), Cell(f"{broke:,}"), Cell(f"{fixed - broke:+,}")]
        rows = sections.setdefault(category.dimension if category else "Overall", [])
        rows.append(TableRow(category.label if category else name, cells))
    old, new = (evaluation.score(system).f1 for system in evaluation.systems)
    return Table(
        "Category",
        [Group("", ("Fixed", "Broke", "Net"))],
        [Section(title, rows) for title, rows in sections.items()],
        notes=[
            f"{STRAYS} are wrong links off the gold mentions, and a fixed one is gone.",
            f"The lists above hold both All and {STRAYS}.",
            f"EndToEnd F1 went from {old:.3f} to {new:.3f}.",
        ],
        heading=f"From {diff.old} to {diff.new}, on {evaluation.gold}. {evaluation.protocol}",
        signature=evaluation.signature,
    )
