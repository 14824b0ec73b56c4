"""Refusing RDF that would crash or stall the parser, which has no such limits of its own."""

import json
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from xml.parsers import expat

from pyoxigraph import RdfFormat

DEEPEST = 200
_TOO_DEEP = f"it is nested over {DEEPEST} deep, which is past nifcat's limit"


def guard_parser(pieces: Iterable[str], syntax: RdfFormat) -> Iterator[str]:
    """The same text. Each piece is checked before the parser gets it."""
    if syntax == RdfFormat.JSON_LD:
        return _json(list(pieces))
    return _xml(pieces) if syntax == RdfFormat.RDF_XML else _turtle(pieces)


def _turtle(pieces: Iterable[str]) -> Iterator[str]:
    depth = 0
    for piece in pieces:
        for mark in re.findall(r"<<\(|\)>>", piece) if depth or "<<(" in piece else ():
            depth = max(0, depth + (1 if mark[0] == "<" else -1))
            if depth > DEEPEST:
                raise SyntaxError(_TOO_DEEP)
        yield piece


def _json(pieces: list[str]) -> Iterator[str]:
    def depth_of(value: object) -> int:
        if isinstance(value, list):
            return 1 + max(map(depth_of, value), default=0)
        return value[0] if isinstance(value, tuple) else 0

    def reduced(pairs: list[tuple[str, object]]) -> tuple[int]:
        return (depth_of([value for _, value in pairs]),)

    # Other faults are left to the RDF parser, whose messages nifcat passes on.
    try:
        with suppress(ValueError):
            if depth_of(json.loads("".join(pieces), object_pairs_hook=reduced)) > DEEPEST:
                raise RecursionError
    except RecursionError:
        raise SyntaxError(_TOO_DEEP) from None
    yield from pieces


def _xml(pieces: Iterable[str]) -> Iterator[str]:
    depth = 0

    def step(change: int) -> None:
        nonlocal depth
        depth += change
        if depth > DEEPEST:
            raise SyntaxError(_TOO_DEEP)

    def entity(_name: str, _is_parameter: bool, value: str | None, *_: object) -> None:
        if len(re.findall("&[^#]", value or "")) > 1:
            raise SyntaxError(
                "an entity in it is built from several others, which is past nifcat's limit"
            )

    parser = expat.ParserCreate("utf-8")
    parser.StartElementHandler = lambda *_: step(1)
    parser.EndElementHandler = lambda *_: step(-1)
    parser.EntityDeclHandler = entity
    for piece in pieces:
        try:
            parser.Parse(piece)
        except expat.ExpatError as error:
            raise SyntaxError(
                expat.errors.messages[error.code], ("", error.lineno, 0, "")
            ) from None
        yield piece
