"""JSONL. Any of these formats reads every layout, and each writes one."""

import re
from functools import partial

from nifcat.formats import traits
from nifcat.formats.declaration import Format, encode_lines
from nifcat.formats.plain.jsonl import layouts, lines_out

_JSON_START = re.compile(r'\s*(\[\s*)?\{\s*"')
_JSON_LD_KEYWORD = re.compile(r'"@(context|id|graph)"\s*:')


def _is_plain_json(start: str) -> bool:
    return bool(_JSON_START.match(start)) and not _JSON_LD_KEYWORD.search(start)


FORMATS = [
    Format(
        name="jsonl",
        extensions=(".jsonl", ".ndjson"),
        read=layouts.read_lines,
        write=encode_lines(partial(lines_out.format_lines, layout=lines_out.BENCHMARK)),
        holds=traits.ALL_BUT_RDF,
        also_saved_as=(".json", ".txt"),
        recognise=_is_plain_json,
    ),
    Format(
        name="elevant-predictions",
        read=partial(layouts.read_lines, expect_predictions=True),
        write=encode_lines(partial(lines_out.format_lines, layout=lines_out.PREDICTIONS)),
        holds=traits.ALL_BUT_RDF - {traits.PARTS},
    ),
    Format(
        name="simple-jsonl",
        read=layouts.read_lines,
        write=encode_lines(partial(lines_out.format_lines, layout=lines_out.SIMPLE)),
        holds=traits.ALL_BUT_RDF,
    ),
    Format(
        name="simple-predictions",
        read=partial(layouts.read_lines, expect_predictions=True),
        write=encode_lines(partial(lines_out.format_lines, layout=lines_out.SIMPLE_PREDICTIONS)),
        holds=traits.ALL_BUT_RDF - {traits.PARTS},
    ),
]
