"""Reading an annotation set from a file or a folder."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, replace
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, TypeAlias, Unpack
from urllib.parse import quote

from nifcat.corpus.model import BY_LINE, Corpus, Document
from nifcat.formats import plain
from nifcat.formats.builder import Builder
from nifcat.formats.catalog import BY_EXTENSION, READABLE, get_extension
from nifcat.formats.nif.graph import Graph
from nifcat.formats.nif.parsing import SYNTAXES, RdfFile
from nifcat.formats.nif.reader import read_graph
from nifcat.formats.policy import Reading, ReadOptions, announce_repairs, start_reading
from nifcat.formats.source import Source, get_stem, split_argument
from nifcat.runtime.errors import InputError, Place, SettingError
from nifcat.runtime.feedback import notify, track_step
from nifcat.runtime.memory import pause_collector
from nifcat.runtime.output import StrPath
from nifcat.runtime.parallel import map_in_two_processes

if TYPE_CHECKING:
    import rdflib

SetLike: TypeAlias = "Corpus | StrPath | rdflib.Graph"
"""A corpus, an rdflib graph, or a file, a folder or `NAME=PATH` to read one from."""


@dataclass(frozen=True)
class SetFiles:
    """The files of one set, each with its format."""

    name: str
    named: bool
    """Whether the user chose the name."""
    path: Path
    format_given: bool
    sources: tuple[tuple[Source, str], ...]

    @property
    def paths(self) -> tuple[Path, ...]:
        return tuple(source.path for source, _ in self.sources)

    @property
    def is_rdf(self) -> bool:
        return all(format in SYNTAXES for _, format in self.sources)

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
        if not (found := chosen or BY_EXTENSION.get(get_extension(file))):
            raise InputError(
                Place(str(file)),
                f"unknown extension. Name its format with --from: {', '.join(READABLE)}.",
            )
        sources.append((Source(file, options.get("encoding")), found))
    default = path.resolve().name if path.is_dir() else get_stem(path)
    return SetFiles(name or default, bool(name), path, bool(chosen), tuple(sources))


def _folder(path: Path, any_extension: bool) -> list[Path]:
    try:
        entries = sorted(e for e in path.iterdir() if not e.name.startswith((".", "~$")))
    except OSError as error:
        raise InputError(Place(str(path)), f"cannot list it: {error.strerror}.") from None
    files = [
        e for e in entries if e.is_file() and (any_extension or get_extension(e) in BY_EXTENSION)
    ]
    if not files:
        nested = any(entry.is_dir() for entry in entries)
        remedy = f"For one set in each subfolder, write {path}/*." if nested else "Check the path."
        raise InputError(Place(str(path)), f"this folder has no annotation files. {remedy}")
    if left := [e.name for e in entries if e not in files and get_extension(e) != ".md"]:
        notify(f"{path}: did not read {', '.join(left[:5])}{', …' if left[5:] else ''}.")
    return files


def locate(source: SetLike, options: ReadOptions, number: int = 1) -> Corpus | SetFiles:
    """The files that a set is in, or the set itself if it is in memory."""
    if isinstance(source, str | PathLike):
        return find_files(source, options)
    return source if isinstance(source, Corpus) else _from_rdflib(source, number, options)


def read(source: SetLike, **options: Unpack[ReadOptions]) -> Corpus:
    """Read one annotation set.

    A defect with one provable reading is repaired, and logged as a warning on the `nifcat`
    logger. Any other defect that could change a count raises an `InputError`.
    """
    return read_all([source], **options)[0]


def read_all(sources: Iterable[SetLike], **options: Unpack[ReadOptions]) -> list[Corpus]:
    """Read several sets, with one notice for all their repairs."""
    return read_sets(sources, options, gold_first=False)


def read_sets(sources: Iterable[SetLike], options: ReadOptions, gold_first: bool) -> list[Corpus]:
    return read_located(locate_all(sources, options), options, gold_first)


def locate_all(sources: Iterable[SetLike], options: ReadOptions) -> list[Corpus | SetFiles]:
    return [locate(source, options, number) for number, source in enumerate(sources, 1)]


def read_located(
    given: list[Corpus | SetFiles], options: ReadOptions, gold_first: bool
) -> list[Corpus]:
    paths = {(g.name, g.path.resolve()) for g in given if isinstance(g, SetFiles)}
    names = Counter(name for name, _ in paths)
    unread = [item for item in given if isinstance(item, SetFiles)]
    vocabulary = start_reading(options).vocabulary
    sizes = [sum(path.stat().st_size for path in item.paths) for item in unread]

    def job(files: SetFiles) -> Corpus:
        is_gold = gold_first and files is given[0]
        return read_files(files, replace(start_reading(options), prefers_gold=is_gold))

    with pause_collector(), track_step("Reading"):
        fresh = (
            map_in_two_processes(job, unread, sizes) if sum(sizes) > 1e6 else list(map(job, unread))
        )
    for item, corpus in zip(unread, fresh, strict=True):
        corpus.vocabulary = vocabulary
        if names[item.name] > 1 and not item.named:
            corpus.name = "/".join(item.path.resolve().parts[-2:])
    announce_repairs(fresh)
    return [item if isinstance(item, Corpus) else fresh.pop(0) for item in given]


def _from_rdflib(graph: "rdflib.Graph", number: int, options: ReadOptions) -> Corpus:
    from nifcat.formats.values import from_rdflib

    if not hasattr(graph, "serialize"):
        raise SettingError(
            f"a set is a Corpus, a path or an rdflib graph, not a {type(graph).__name__}."
        )
    return from_rdflib(f"graph-{number}", graph, **options)


def read_files(files: SetFiles, reading: Reading) -> Corpus:
    with pause_collector():
        corpus = read_graph(files.graph(), files.name, reading)
        known = {document.iri: document for document in corpus.documents}
        for source, format in files.sources:
            if format not in SYNTAXES:
                builder = Builder(corpus, str(source.path), get_stem(source.path), reading)
                plain.read(source, format, builder, by_header=not files.format_given)
                for document in builder.finish():
                    _add(document, known, corpus)
        corpus.files = files.paths
        if files.named:
            corpus.stated_iri = None
        return reading.completed(corpus, place=str(files.path))


def _add(document: Document, known: dict[str, Document], corpus: Corpus) -> None:
    """Files of one set may share a document, or may each number their own from 0."""
    twin = known.get(document.iri)
    if twin and (
        document.iri.startswith(BY_LINE) or (twin.text and document.text not in (None, twin.text))
    ):
        document.iri += f"/{quote(Path(document.file or '').name, safe='')}"
        twin = None
    if twin:
        twin.text = twin.text or document.text
        twin.language = twin.language or document.language
        spans = {twin.evaluation_span, document.evaluation_span} - {None}
        if len(spans) > 1:
            place = Place(document.file or corpus.name, document.line)
            raise InputError(place, f"another file gives {document.iri} another evaluation span.")
        twin.evaluation_span = next(iter(spans), None)
        twin.annotations += document.annotations
    else:
        known[document.iri] = document
        corpus.documents.append(document)
