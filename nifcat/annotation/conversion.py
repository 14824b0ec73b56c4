"""From any input format to any output format."""

from typing import NamedTuple, Unpack

from nifcat.corpus.model import Corpus
from nifcat.formats.policy import ReadOptions
from nifcat.formats.reading import SetLike, read
from nifcat.formats.writing import write
from nifcat.runtime.output import StrPath
from nifcat.validation import fixes


class Conversion(NamedTuple):
    corpus: Corpus
    changes: list[fixes.Change]


def convert(
    source: SetLike,
    target: StrPath,
    to: str | None = None,
    *,
    fix: bool = False,
    **options: Unpack[ReadOptions],
) -> Conversion:
    """Read a set and write it again, clean. Converting the result again changes nothing.

    With `fix`, the result holds a corrected copy, and a `Corpus` that was given stays as it is.
    """
    corpus = read(source, **options)
    if fix and isinstance(source, Corpus):
        corpus = corpus.copy()
    changes = fixes.fix(corpus) if fix else []
    write(corpus, target, to)
    return Conversion(corpus, changes)
