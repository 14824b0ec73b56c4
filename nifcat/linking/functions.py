"""A user's own Python function as a linker."""

import sys
from collections.abc import Callable, Iterable, Mapping
from importlib import import_module
from operator import index
from pathlib import Path
from typing import Any

from nifcat.corpus.links import parse_link
from nifcat.linking.service import Failure, Found, Passage
from nifcat.linking.spans import checked
from nifcat.runtime.errors import SettingError

Function = Callable[..., Iterable[Any]]


def load_function(name: str) -> Function:
    module, _, attribute = name.partition(":")
    # As with `python -m`, a module in the working folder can be named.
    sys.path.insert(0, str(Path.cwd()))
    try:
        function: Function = getattr(import_module(module), attribute)
    except Exception as error:
        raise SettingError(f"cannot load {name}: {type(error).__name__}: {error}") from error
    return function


def call(
    function: Function, parameters: Mapping[str, str], wiki: str, passage: Passage
) -> list[Found]:
    spans = {} if passage.spans is None else {"spans": list(passage.spans)}
    found = []
    try:
        for item in function(passage.text, **spans, **parameters):
            row = (
                item if isinstance(item, Mapping) else dict(zip(Found._fields, item, strict=False))
            )
            begin, end, link = row["begin"], row["end"], row["link"]
            score = None if row.get("confidence") is None else float(row["confidence"])
            found.append(Found(index(begin), index(end), parse_link(link or "NIL", wiki), score))
    except Exception as error:
        raise Failure(f"{type(error).__name__}: {error}") from error
    return checked(found, passage.text, counts_utf16=False)
