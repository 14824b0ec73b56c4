"""Reading an annotation set from a file or a folder."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import TypedDict, Unpack

from nifcat.corpus.model import Corpus
from nifcat.corpus.vocabulary import Vocabulary, default_vocabulary
from nifcat.errors import InputError, Place, SettingError
from nifcat.feedback import notice
from nifcat.formats.catalog import BY_EXTENSION, READABLE
from nifcat.formats.nif.graph import Graph
from nifcat.formats.nif.reader import read_graph
from nifcat.formats.nif.syntax import SYNTAXES, RdfFile
from nifcat.formats.policy import Reading, describe_repairs
from nifcat.formats.source import Source, extension, split_argument, stem
from nifcat.memory import collector_paused
from nifcat.output import StrPath
from nifcat.parallel import shared_out

NO_ANNOTATIONS = (
    "no annotations found. In NIF, nifcat looks for spans with a nif:referenceContext, offsets "
    "and an itsrdf:taIdentRef."
)

SetLike = Corpus | StrPath
"""A corpus, or a file, a folder or `NAME=PATH` to read one from."""


class ReadOptions(TypedDict, total=False):
    format: str | None
    """The format's name, where the extension does not tell."""
    encoding: str | None
    keep_going: bool
    """Read doubtful mentions as written, and skip those that cannot be placed."""
    vocabulary: Vocabulary | None


@dataclass(frozen=True)
class SetFiles:
    """The files of one set, each with its format."""

    name: str
    named: bool
    """Whether the user chose the name."""
    path: Path
    sources: tuple[tuple[Source, str], ...]

    @property
    def paths(self) -> tuple[Path, ...]:
        return tuple(source.path for source, _ in self.sources)

    def graph(self) -> Graph:
        return Graph(RdfFile(s, SYNTAXES[name]) for s, name in self.sources if name in SYNTAXES)


def find_files(argument: StrPath, options: ReadOptions) -> SetFiles:
    name, path = split_argument(argument)
    chosen = options.get("format")
    if chosen and chosen not in READABLE:
        raise SettingError(f"unknown format {chosen!r}. Choose from {', '.join(READABLE)}.")
    if not path.exists():
        raise InputError(Place(str(path)), "no such file or folder. Check the path.")
    sources = []
    for file in _folder(path, bool(chosen)) if path.is_dir() else [path]:
        if not (found := chosen or BY_EXTENSION.get(extension(file))):
            raise InputError(
                Place(str(file)),
                f"unknown extension. Name its format with --from: {', '.join(READABLE)}.",
            )
        sources.append((Source(file, options.get("encoding")), found))
    default = path.resolve().name if path.is_dir() else stem(path)
    return SetFiles(name or default, bool(name), path, tuple(sources))


def _folder(path: Path, any_extension: bool) -> list[Path]:
    try:
        entries = sorted(e for e in path.iterdir() if not e.name.startswith((".", "~$")))
    except OSError as error:
        raise InputError(Place(str(path)), f"cannot list it: {error.strerror}.") from None
    files = [e for e in entries if e.is_file() and (any_extension or extension(e) in BY_EXTENSION)]
    if not files:
        nested = any(entry.is_dir() for entry in entries)
        remedy = f"For one set in each subfolder, write {path}/*." if nested else "Check the path."
        raise InputError(Place(str(path)), f"this folder has no annotation files. {remedy}")
    if left := [e.name for e in entries if e not in files and extension(e) != ".md"]:
        notice(f"{path}: did not read {', '.join(left[:5])}{', …' * (len(left) > 5)}.")
    return files


def start_reading(options: ReadOptions) -> Reading:
    vocabulary = options.get("vocabulary") or default_vocabulary()
    return Reading(vocabulary, options.get("keep_going", False))


def read(source: SetLike, **options: Unpack[ReadOptions]) -> Corpus:
    """Read one annotation set.

    A defect with one provable reading is repaired, and logged as a warning on the `nifcat`
    logger. Any other defect that could change a count raises an `InputError`.
    """
    return read_all([source], **options)[0]


def read_all(sources: Iterable[SetLike], **options: Unpack[ReadOptions]) -> list[Corpus]:
    """Read several sets, with one notice for all their repairs."""
    given = [s if isinstance(s, Corpus) else find_files(s, options) for s in sources]
    paths = {(g.name, g.path.resolve()) for g in given if isinstance(g, SetFiles)}
    names = Counter(name for name, _ in paths)
    unread = [item for item in given if isinstance(item, SetFiles)]
    vocabulary = start_reading(options).vocabulary
    sizes = [sum(path.stat().st_size for path in item.paths) for item in unread]

    def job(files: SetFiles) -> Corpus:
        return read_files(files, start_reading(options))

    with collector_paused():
        fresh = shared_out(job, unread, sizes) if sum(sizes) > 1e6 else list(map(job, unread))
    for item, corpus in zip(unread, fresh, strict=True):
        corpus.vocabulary = vocabulary
        if names[item.name] > 1 and not item.named:
            corpus.name = "/".join(item.path.resolve().parts[-2:])
    repaired = [corpus for corpus in fresh if corpus.repairs]
    if repaired:
        repairs = describe_repairs(sum((corpus.repairs for corpus in repaired), Counter()))
        where = repaired[0].name if len(repaired) == 1 else f"{len(repaired)} sets"
        notice(f"Repairs in {where}: {', '.join(repairs)}. `nifcat validate` shows where.")
    return [item if isinstance(item, Corpus) else fresh.pop(0) for item in given]


def read_files(files: SetFiles, reading: Reading) -> Corpus:
    with collector_paused():
        corpus = read_graph(files.graph(), files.name, reading)
        for document in corpus.documents:
            document.merge_duplicates(corpus.vocabulary)
    if not corpus.size:
        raise InputError(Place(str(files.path)), NO_ANNOTATIONS)
    corpus.files, corpus.repairs = files.paths, +reading.repairs
    if files.named:
        corpus.stated_iri = None
    return corpus
