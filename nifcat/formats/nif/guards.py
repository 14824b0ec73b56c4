"""Refusing RDF that would crash or stall the parser, which has no such limits of its own."""

import json
import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple
from xml.parsers import expat

from pyoxigraph import RdfFormat

DEEPEST = 200
_TOO_DEEP = f"it is nested over {DEEPEST} deep, which is past nifcat's limit"


def guard_parser(pieces: Iterable[str], syntax: RdfFormat) -> Iterator[str]:
    """Pass the pieces of a text on unchanged, and raise a `SyntaxError` before a harmful one."""
    if syntax == RdfFormat.JSON_LD:
        return _guard_json(list(pieces))
    if syntax == RdfFormat.RDF_XML:
        return _guard_xml(pieces)
    return _guard_turtle(pieces)


def _guard_turtle(pieces: Iterable[str]) -> Iterator[str]:
    """Limit the nesting of RDF 1.2 triple terms, which are written `<<( … )>>`."""
    depth = 0
    for piece in pieces:
        if depth or "<<(" in piece:
            for bracket in re.findall(r"<<\(|\)>>", piece):
                depth = depth + 1 if bracket == "<<(" else max(0, depth - 1)
                if depth > DEEPEST:
                    raise SyntaxError(_TOO_DEEP)
        yield piece


class _MeasuredObject(NamedTuple):
    """Takes the place of a JSON object while the text is measured, so that none stays in memory."""

    depth: int


def _guard_json(pieces: list[str]) -> Iterator[str]:
    def measure_object(members: list[tuple[str, object]]) -> _MeasuredObject:
        return _MeasuredObject(_measure_depth([value for _, value in members]))

    try:
        depth = _measure_depth(json.loads("".join(pieces), object_pairs_hook=measure_object))
    except RecursionError:
        raise SyntaxError(_TOO_DEEP) from None
    except ValueError:
        depth = 0  # Other faults are left to the RDF parser, whose messages nifcat passes on.
    if depth > DEEPEST:
        raise SyntaxError(_TOO_DEEP)
    yield from pieces


def _measure_depth(value: object) -> int:
    if isinstance(value, list):
        return 1 + max(map(_measure_depth, value), default=0)
    return value.depth if isinstance(value, _MeasuredObject) else 0


def _guard_xml(pieces: Iterable[str]) -> Iterator[str]:
    depth = 0

    def change_depth(change: int) -> None:
        nonlocal depth
        depth += change
        if depth > DEEPEST:
            raise SyntaxError(_TOO_DEEP)

    parser = expat.ParserCreate("utf-8")
    parser.StartElementHandler = lambda *_: change_depth(1)
    parser.EndElementHandler = lambda *_: change_depth(-1)
    parser.EntityDeclHandler = _check_entity
    for piece in pieces:
        try:
            parser.Parse(piece)
        except expat.ExpatError as error:
            fault = SyntaxError(expat.errors.messages[error.code])
            fault.lineno = error.lineno
            raise fault from None
        yield piece


def _check_entity(_name: str, _is_parameter: bool, value: str | None, *_: object) -> None:
    """Entities that are each built from several others can expand to an exponential size."""
    if len(re.findall("&[^#]", value or "")) > 1:
        raise SyntaxError(
            "an entity in it is built from several others, which is past nifcat's limit"
        )
