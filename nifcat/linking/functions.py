"""A user's own Python function as a linker."""

import operator
import sys
from collections.abc import Callable, Iterable, Mapping
from importlib import import_module
from pathlib import Path
from typing import Any

from nifcat.corpus.links import parse_link
from nifcat.linking.fitting import fit_to_text
from nifcat.linking.service import FoundLink, Passage, PassageError, read_confidence
from nifcat.runtime.errors import SettingError

LinkingFunction = Callable[..., Iterable[Any]]
"""It takes a text, and gives `(begin, end, link[, confidence])` tuples or mappings of the same."""


def load_function(name: str) -> LinkingFunction:
    """Import the function called `package.module:function`."""
    module, _, attribute = name.partition(":")
    # As with `python -m`, a module in the working folder can be named.
    sys.path.insert(0, str(Path.cwd()))
    try:
        function: LinkingFunction = getattr(import_module(module), attribute)
    except Exception as error:
        raise SettingError(f"cannot load {name}: {type(error).__name__}: {error}") from error
    return function


def call_function(
    function: LinkingFunction, passage: Passage, *, parameters: Mapping[str, str], kb: str
) -> list[FoundLink]:
    """Link one passage. A bare link that the function gives belongs to `kb`."""
    spans = {} if passage.spans is None else {"spans": list(passage.spans)}
    try:
        found = [_read_item(item, kb) for item in function(passage.text, **spans, **parameters)]
    except Exception as error:
        raise PassageError(f"{type(error).__name__}: {error}") from error
    return fit_to_text(found, passage.text, counts_utf16=False)


def _read_item(item: Any, kb: str) -> FoundLink:
    if not isinstance(item, Mapping):
        item = dict(zip(("begin", "end", "link", "confidence"), item, strict=False))
    return FoundLink(
        # Unlike `int`, this takes NumPy's integers but refuses a float.
        begin=operator.index(item["begin"]),
        end=operator.index(item["end"]),
        link=parse_link(item["link"] or "NIL", kb),
        confidence=read_confidence(item.get("confidence")),
    )
