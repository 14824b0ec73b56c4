"""One document a line: ELEVANT's benchmark and prediction lines, and simple JSONL."""

from functools import partial

from nifcat.formats import traits
from nifcat.formats.declaration import Format, encode_lines
from nifcat.formats.plain.jsonl import lines_in, lines_out

FORMATS = [
    Format(
        name="jsonl",
        extensions=(".jsonl", ".ndjson"),
        read=lines_in.read_lines,
        write=encode_lines(partial(lines_out.format_lines, layout=lines_out.BENCHMARK)),
        holds=traits.ALL_BUT_RDF,
    ),
    Format(
        name="elevant-predictions",
        read=partial(lines_in.read_lines, expect_predictions=True),
        write=encode_lines(partial(lines_out.format_lines, layout=lines_out.PREDICTIONS)),
        holds=traits.ALL_BUT_RDF - {traits.PARTS},
    ),
    Format(
        name="simple-jsonl",
        read=lines_in.read_lines,
        write=encode_lines(partial(lines_out.format_lines, layout=lines_out.SIMPLE)),
        holds=traits.ALL_BUT_RDF,
    ),
]
