"""Reading annotation sets, wherever they are: in files, in rdflib graphs or in memory already."""

from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from os import PathLike
from typing import TYPE_CHECKING, Any, TypeAlias, Unpack

from nifcat.corpus.model import Corpus
from nifcat.corpus.reclassifying import apply_vocabulary
from nifcat.formats.assembling import read_files
from nifcat.formats.catalog import require_format
from nifcat.formats.files import SetFiles, find_files
from nifcat.formats.placing.on_gold import place_on_gold
from nifcat.formats.policy import ReadOptions, Role, announce_repairs, start_reading
from nifcat.formats.values import read_value
from nifcat.runtime.errors import InputError
from nifcat.runtime.feedback import silence_notices, track_step
from nifcat.runtime.memory import pause_collector
from nifcat.runtime.output import StrPath
from nifcat.runtime.parallel import map_in_two_processes

if TYPE_CHECKING:
    import rdflib

SetLike: TypeAlias = "Corpus | StrPath | rdflib.Graph | Iterable[Any]"
"""A corpus, a file, a folder, `NAME=PATH`, an rdflib graph, a DataFrame, rows or spaCy's Docs."""

WORTH_A_PROCESS = 1_000_000
"""How many bytes of files it takes for a second process to save time."""


def read(source: SetLike, **options: Unpack[ReadOptions]) -> Corpus:
    """Read one annotation set.

    A defect with one provable reading is repaired, and logged as a warning on the `nifcat`
    logger. Any other defect that could change a count raises an `InputError`.
    """
    return read_all([source], **options)[0]


def read_all(sources: Iterable[SetLike], **options: Unpack[ReadOptions]) -> list[Corpus]:
    """Read several sets, with one notice for all their repairs."""
    return read_in_role(sources, options, "unknown")


def read_in_role(
    sources: Iterable[SetLike], options: ReadOptions, first_role: Role, dummy_spans: bool = False
) -> list[Corpus]:
    """Read sets of which the first has this role. If it is the gold, the rest are its systems."""
    located = locate_all(sources, options, first_role)
    return read_located(located, options, first_role, allow_dummy_spans=dummy_spans)


def read_against(
    gold: Corpus, systems: Iterable[SetLike], options: ReadOptions, dummy_spans: bool
) -> list[Corpus]:
    """Read the systems of a gold standard that has been read already."""
    return read_in_role([gold, *systems], options, "gold", dummy_spans)[1:]


def read_in_both_roles(sources: Iterable[SetLike], options: ReadOptions) -> list[Corpus]:
    """Like `read_all`, but a set whose files hold both labels and predictions comes twice."""
    located = locate_all(sources, options, "system")
    corpora = read_located(located, options, "system")
    with_labels = [item for item, c in zip(located, corpora, strict=True) if "labels" in c.unread]
    for item in with_labels:
        with silence_notices(), suppress(InputError):  # The lists of labels may well be empty.
            corpora += read_located([item], options, "gold")
    return corpora


def locate(
    source: SetLike, options: ReadOptions, number: int = 1, role: Role = "unknown"
) -> Corpus | SetFiles:
    """The files that a set is in, or the set itself. A Python value is named by its `number`."""
    if isinstance(source, str | PathLike):
        return find_files(source, options)
    if format_name := options.get("format"):
        require_format(format_name)  # It has no use here, but a misspelt one is still a mistake.
    if isinstance(source, Corpus):
        return _adopt(source, options)
    return read_value(source, number, options, role)


def locate_all(
    sources: Iterable[SetLike], options: ReadOptions, first_role: Role = "unknown"
) -> list[Corpus | SetFiles]:
    return [
        locate(source, options, index + 1, _choose_role(index, first_role))
        for index, source in enumerate(sources)
    ]


def _choose_role(index: int, first_role: Role) -> Role:
    if not index:
        return first_role
    return "system" if first_role in ("gold", "system") else "unknown"


def _adopt(corpus: Corpus, options: ReadOptions) -> Corpus:
    """A caller's own corpus, or a copy of it where it needs changes that reading would make."""
    vocabulary = start_reading(options).vocabulary
    if options.get("vocabulary") and vocabulary is not corpus.vocabulary:
        corpus = apply_vocabulary(corpus, vocabulary)
    if len({document.iri for document in corpus.documents}) < len(corpus.documents):
        corpus = corpus.copy()
        corpus.separate_documents()
    return corpus


def read_located(
    located: list[Corpus | SetFiles],
    options: ReadOptions,
    first_role: Role = "unknown",
    *,
    allow_dummy_spans: bool = False,
) -> list[Corpus]:
    """Read those of the sets that are still files. If the first is the gold, the rest are not."""
    unread = {index: item for index, item in enumerate(located) if isinstance(item, SetFiles)}
    if first_role == "first" and len(located) == 1:
        first_role = "unknown"

    def read_one(index: int) -> Corpus:
        role = _choose_role(index, first_role)
        reading = replace(start_reading(options), role=role, allows_dummy_spans=allow_dummy_spans)
        corpus = read_files(unread[index], reading)
        corpus.arguments = (str(unread[index].path), *format_read_options(options))
        return corpus

    sizes = [sum(path.stat().st_size for path in files.paths) for files in unread.values()]
    with pause_collector(), track_step("Reading"):
        if sum(sizes) > WORTH_A_PROCESS:
            corpora = map_in_two_processes(read_one, list(unread), sizes)
        else:
            corpora = list(map(read_one, unread))
    for corpus in corpora:
        # A corpus from the other process came with a copy of the vocabulary.
        corpus.vocabulary = start_reading(options).vocabulary
    # The gold standard's name is in the signature, so it must not depend on the systems' names.
    keeps_first_name = first_role == "gold" and 0 in unread
    _name_apart(list(unread.values()), corpora, keeps_first_name)
    announce_repairs(corpora)
    fresh = iter(corpora)
    sets = [item if isinstance(item, Corpus) else next(fresh) for item in located]
    if first_role == "gold":
        sets[1:] = [place_on_gold(sets[0], system) for system in sets[1:]]
    return sets


def format_read_options(options: ReadOptions) -> Iterator[str]:
    """Those options that decide which links are read, as the command line takes them."""
    values = {
        "--from": options.get("format"),
        "--encoding": options.get("encoding"),
        "--kb": options.get("kb"),
    }
    for option, value in values.items():
        if value:
            yield from (option, value)
    if options.get("keep_going"):
        yield "--keep-going"
    if options.get("predictions"):
        yield "--predictions"


def _name_apart(sets: list[SetFiles], corpora: list[Corpus], keeps_first_name: bool) -> None:
    """Sets such as `a/out.ttl` and `b/out.ttl` take their folders into their names."""
    uses = Counter(name for name, _ in {(files.name, files.path.resolve()) for files in sets})
    for files, corpus in zip(sets, corpora, strict=True):
        keeps_name = files.is_named or (keeps_first_name and files is sets[0])
        if uses[files.name] > 1 and not keeps_name:
            corpus.name = "/".join(files.path.resolve().parts[-2:])
