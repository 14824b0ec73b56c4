"""Noticing that the shell, and not the user, chose the output.

In `nifcat merge -o A/*.csv` the output's name was forgotten, so the first annotator's file becomes
the value of `-o`. Its content cannot tell it from an earlier result, but the command line can.
"""

import unicodedata
from collections.abc import Sequence
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path

from nifcat.runtime.output import protect_file


def guard_output(output: str, words: Sequence[str]) -> AbstractContextManager[None]:
    """Keep `output` from being changed if, among the command's `words`, it starts a wildcard."""
    for option, value, following in zip(words, words[1:], words[2:], strict=False):
        is_output = option in ("-o", "--output") and value == output
        if is_output and _could_be_first_matches(Path(output), Path(following)):
            return protect_file(
                output,
                f"{output} and {following} look like the matches of one wildcard, so nifcat will "
                f"not write over {output}. Name the output after -o. If you do mean to replace "
                f"that file, put -o {output} last.",
            )
    return nullcontext()


def _could_be_first_matches(first: Path, second: Path) -> bool:
    if not (first.is_file() and first.stat().st_size and second.exists()):
        return False
    same_folder = first.parent == second.parent
    same_shape = len(first.parts) == len(second.parts) and first.suffix == second.suffix
    # A shell sorts the matches, in an order that depends on the locale.
    in_order = any(
        key(str(first)) <= key(str(second)) for key in (str, str.casefold, _keep_letters)
    )
    return (same_folder or same_shape) and in_order


def _keep_letters(name: str) -> str:
    """Drop case, accents and punctuation, as a dictionary does when it sorts."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", name.casefold())))
