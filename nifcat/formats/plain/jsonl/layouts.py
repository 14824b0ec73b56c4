"""Telling the layouts of JSONL apart by their keys."""

from collections.abc import Callable, Iterable
from functools import partial
from itertools import chain
from typing import NamedTuple

from nifcat.formats.builder import Builder
from nifcat.formats.placing.markup import MARKUP
from nifcat.formats.plain.jsonl import documents, research
from nifcat.formats.plain.jsonl.lines import DOCUMENT_KEYS, Json, Line, parse_lines, read_document
from nifcat.formats.sheets.columns import Columns
from nifcat.formats.sheets.records import read_records
from nifcat.formats.source import Source


class _Layout(NamedTuple):
    keys: str
    """What the message on an unknown layout says of it."""
    fits: Callable[[Json], object]
    read: Callable[[Iterable[Line], Builder], None]


def _list_layouts(source: Source, builder: Builder, expect_predictions: bool) -> list[_Layout]:
    """The first that fits a line is taken for the whole file."""
    columns = Columns(builder.reading.vocabulary)
    return [
        _Layout(
            "context_left, mention, context_right and Wikipedia_title (BLINK)",
            research.is_blink,
            research.read_blink,
        ),
        _Layout("id, input and output (KILT)", research.is_kilt, research.read_kilt),
        _Layout("text, index and wikipedia_titles (ZELDA)", research.is_zelda, research.read_zelda),
        _Layout(
            "id, text, and a list under labels, predictions, entity_mentions or entities, whose "
            "items have an entity with a span or a mention",
            documents.has_list,
            partial(documents.read_documents, source=source, expect_predictions=expect_predictions),
        ),
        _Layout(
            "document, begin, end and link, or a sheet's other columns, for one mention a line",
            lambda values: columns.has_annotations(list(values)),
            _read_rows,
        ),
        _Layout(
            "id, and a text with markup such as [mention](entity) under output",
            partial(_find_markup, builder=builder),
            _read_markup,
        ),
    ]


def read_lines(source: Source, builder: Builder, expect_predictions: bool = False) -> None:
    layouts = _list_layouts(source, builder, expect_predictions)
    lines, passed = parse_lines(source.text, builder), []
    for line in lines:
        passed.append(line)
        if layout := next((layout for layout in layouts if layout.fits(line.values)), None):
            layout.read(chain(passed, lines), builder)
            return
    for line in passed:
        if not _is_bare_text(line.values, builder):
            known = "".join(f"\n  {layout.keys}" for layout in layouts)
            cause = f"no layout has the keys {', '.join(line.values):.200}. nifcat reads these:"
            raise builder.make_error(line.number, cause + known)
        read_document(line, builder)
        builder.corpus.unread |= line.values.keys() - DOCUMENT_KEYS


def _is_bare_text(values: Json, builder: Builder) -> bool:
    """Whether the line is a document with no mentions, and not one whose mentions were missed."""
    others = [value for key, value in values.items() if key not in DOCUMENT_KEYS and value]
    if "text" not in values:
        return not others
    items = (value[0] for value in others if isinstance(value, list))
    may_be_mentions = any(isinstance(item, list | dict) for item in items)
    return not (may_be_mentions and builder.reading.needs_annotations)


def _read_rows(lines: Iterable[Line], builder: Builder) -> None:
    read_records([(line.number, line.values) for line in lines], builder)


def _find_markup(values: Json, builder: Builder) -> str | None:
    """The key of a text with markup. Only a system's `text` may be that, as Markdown is a text."""
    keys = [key for key in values if key not in DOCUMENT_KEYS]
    # A prompt may show the markup too, so a key that is called like an answer goes first.
    columns = Columns(builder.reading.vocabulary)
    answers = [key for key in keys if columns.find_column(key) in ("markup", "link")]
    for key in answers or [*reversed(keys), *(["text"] if builder.reading.is_system else [])]:
        if isinstance(values.get(key), str) and MARKUP.search(values[key]):
            return key
    return None


def _read_markup(lines: Iterable[Line], builder: Builder) -> None:
    lines = list(lines)
    key = next(filter(None, (_find_markup(line.values, builder) for line in lines)))
    for line in lines:
        marked = str(line.values.pop(key, None) or "")
        builder.add_markup(read_document(line, builder), marked, line.number)
        builder.corpus.unread |= line.values.keys() - DOCUMENT_KEYS
