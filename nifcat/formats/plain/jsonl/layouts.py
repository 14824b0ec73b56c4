"""Telling the layouts of JSONL apart by their keys."""

from collections.abc import Callable, Iterable
from functools import partial
from itertools import chain
from typing import NamedTuple

from nifcat.formats.builder import Builder
from nifcat.formats.entry_keys import Json
from nifcat.formats.plain.jsonl import answers, documents, research
from nifcat.formats.plain.jsonl.lines import DOCUMENT_KEYS, Line, parse_lines, read_document
from nifcat.formats.sheets.columns import Columns
from nifcat.formats.sheets.records import read_records
from nifcat.formats.source import Source

_ANSWER_KEYS = (
    "id, and a list under entities whose items have an entity and a mention",
    "id, and a model's reply with markup or with such a list under output",
)


class _Layout(NamedTuple):
    keys: str
    """What the message on an unknown layout says of it."""
    fits: Callable[[Json], object]
    read: Callable[[Iterable[Line], Builder], None]
    has_gold_list: bool = False
    """Whether a system may have copied such a line, and put its own answer beside the list."""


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
        _Layout(
            "text, index and wikipedia_titles (ZELDA)",
            research.is_zelda,
            research.read_zelda,
            has_gold_list=True,
        ),
        _Layout(
            "id, text, and a list under labels, predictions or entity_mentions, whose items have "
            "an entity and a span",
            documents.has_list,
            partial(documents.read_documents, source=source, expect_predictions=expect_predictions),
            has_gold_list=not documents.has_predictions(source),
        ),
        _Layout(
            "document, begin, end and link, or a sheet's other columns, for one mention a line",
            lambda values: columns.has_annotations(list(values)),
            _read_rows,
        ),
    ]


def read_lines(source: Source, builder: Builder, expect_predictions: bool = False) -> None:
    layouts = _list_layouts(source, builder, expect_predictions)
    lines, passed, layout = parse_lines(source.text, builder), [], None
    for line in lines:
        passed.append(line)
        if layout := next((layout for layout in layouts if layout.fits(line.values)), None):
            break
    is_system = builder.reading.is_system
    may_hide_answers = layout and layout.has_gold_list and is_system
    if layout is None or (may_hide_answers and answers.may_have_answers(source.text)):
        passed += lines
        keys = (answers.find_key(line.values, builder) for line in passed)
        key = next(filter(None, keys), None)
        if not key and layout is None and all(map(research.is_bare_answer, passed)) and passed:
            research.read_kilt(passed, builder)
            return
        if key := key or (answers.find_empty_key(passed) if is_system else None):
            answers.read_answers(passed, key, builder)
            return
    if layout:
        layout.read(chain(passed, lines), builder)
    else:
        _read_bare_texts(passed, [*(layout.keys for layout in layouts), *_ANSWER_KEYS], builder)


def _read_rows(lines: Iterable[Line], builder: Builder) -> None:
    read_records([(line.number, line.values) for line in lines], builder)


def _read_bare_texts(lines: list[Line], known_keys: list[str], builder: Builder) -> None:
    for line in lines:
        if not _is_bare_text(line.values, builder):
            cause = (
                f"no layout has the keys {_describe_keys(line.values):.200}. nifcat reads these:"
            )
            raise builder.make_error(line.number, "\n  ".join([cause, *known_keys]))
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


def _describe_keys(values: Json) -> str:
    def describe(key: str, value: object) -> str:
        first = value[0] if isinstance(value, list) and value else None
        return f"{key} (with {', '.join(first)})" if isinstance(first, dict) else key

    return ", ".join(describe(key, value) for key, value in values.items())
