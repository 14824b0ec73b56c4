"""Showing people what is wrong with a query that they typed."""

import re

from nifcat.corpus.vocabulary import Vocabulary
from nifcat.rdf.namespaces import expand
from nifcat.runtime.terminal import strip_controls
from nifcat.sparql.syntax import add_prefixes, mask_literals

_PLACED_ERROR = re.compile(r"error at (\d+):(\d+): (.*)", re.DOTALL)
_PREFIX = re.compile(r"[\w-]*:")
_LONGEST_CAUSE = 80
"""A longer cause is a list of all that could come next, which helps nobody."""
_QUOTED_MARGIN = 60
"""The characters of a long line that are quoted on each side of the mistake."""


def explain_failure(message: str, written: str) -> str:
    """Say why a query failed. A syntax error is marked in the text as it was `written`."""
    found = _PLACED_ERROR.search(message)
    lines = written.split("\n")
    if not found or int(found[1]) > len(lines):
        return f"this query cannot be run: {message[:300]}"
    number, column = int(found[1]), int(found[2]) - 1
    if number == 1:
        # The parser also saw the prefixes that were declared for the user.
        column = max(0, column - (len(add_prefixes(written)) - len(written)))
    cause = f": {found[3].strip()}" if len(found[3]) <= _LONGEST_CAUSE else ""
    prefixes = list(_PREFIX.finditer(mask_literals(lines[number - 1]), endpos=column + 1))
    if "Prefix not found" in found[3] and prefixes:
        column, cause = prefixes[-1].start(), f": the prefix {prefixes[-1][0]} is not declared"
    line = strip_controls(re.sub(r"\s", " ", lines[number - 1]))
    start = max(0, column - _QUOTED_MARGIN)
    quoted = line[start : column + _QUOTED_MARGIN].rstrip()
    return (
        f"this query has a syntax error at or before column {column + 1} of line {number}"
        f"{cause}.\n  {quoted}\n  {' ' * (column - start)}^"
    )


def find_misspelt_categories(query: str, vocabulary: Vocabulary) -> list[str]:
    """A caveat for each `fel:` term that is no category, and so silently matches nothing."""
    caveats = []
    for name in dict.fromkeys(re.findall(r"(?<![\w:])fel:([\w-]+)", mask_literals(query))):
        is_known = vocabulary.values(expand(f"fel:{name}"), "rdf:type")
        if not is_known and name != "entityType":
            guess = vocabulary.nearest(name)
            hint = f" Did you mean fel:{guess}?" if guess else ""
            caveats.append(f"fel:{name} is not a category.{hint}")
    return caveats
