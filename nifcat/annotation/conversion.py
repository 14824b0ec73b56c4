"""From any input format to any output format."""

from typing import TYPE_CHECKING, NamedTuple, Unpack

from nifcat.corpus.model import Corpus
from nifcat.entities.advice import learn_entities
from nifcat.entities.items import link_to_items
from nifcat.entities.options import EntityOptions, split_entity_options
from nifcat.formats.reading import SetLike, read
from nifcat.formats.writing import write
from nifcat.runtime.output import StrPath
from nifcat.validation import fixes

if TYPE_CHECKING:
    from nifcat.sparql.endpoint import Endpoint


class Conversion(NamedTuple):
    corpus: Corpus
    changes: list[fixes.Change]


def convert(
    source: SetLike,
    target: StrPath,
    to: str | None = None,
    *,
    fix: bool = False,
    endpoint: "Endpoint | str | None" = None,
    **options: Unpack[EntityOptions],
) -> Conversion:
    """Read a set and write it again, clean. Converting the result again changes nothing.

    With `fix`, the result holds a corrected copy, and a `Corpus` that was given stays as it is.
    With an `endpoint`, the source is the name of a set that was published there. With
    `entities` or `same_as`, each link that has a Wikidata item is written as that item.
    """
    files, read_options = split_entity_options(options)
    if endpoint:
        # The libraries for the network take long to load.
        from nifcat.sparql.fetching import fetch_named

        (corpus,) = fetch_named(endpoint, [str(source)], read_options)
    else:
        corpus = read(source, **read_options)
    if fix and isinstance(source, Corpus):
        corpus = corpus.copy()
    changes = fixes.fix(corpus) if fix else []
    if files.paths:
        corpus = link_to_items(corpus, learn_entities([corpus], files, read_options, portable=True))
    write(corpus, target, to)
    return Conversion(corpus, changes)
