"""Getting sets ready to publish: named, paired, validated and turned into Turtle."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from nifcat.corpus.carrying import Twin
from nifcat.corpus.model import Corpus
from nifcat.corpus.naming import make_set_iri
from nifcat.corpus.pairing import pair_if_possible
from nifcat.entities.advice import learn_entities
from nifcat.entities.entity_files import EntityFiles
from nifcat.formats.files import SetFiles
from nifcat.formats.nif.graph import Graph
from nifcat.formats.nif.writer import to_turtle
from nifcat.formats.policy import ReadOptions, describe_repairs
from nifcat.formats.reading import SetLike, locate_all, read_located
from nifcat.publishing.records import Contents, Download, Record, SourceFile
from nifcat.rdf import namespaces as ns
from nifcat.rdf import turtle
from nifcat.runtime.digests import hash_file
from nifcat.runtime.errors import NifcatError, SettingError
from nifcat.runtime.feedback import pluralize
from nifcat.runtime.version import __version__
from nifcat.scoring.statistics import Statistics, stats
from nifcat.validation.checks import Checks
from nifcat.validation.findings import Validation
from nifcat.validation.rules import load_shapes
from nifcat.validation.validator import validate

_CUBE = ns.expand_term("qb:DataSet")


class InvalidDataError(NifcatError):
    """A set has violations, so it was not published."""

    def __init__(self, name: str, validation: Validation) -> None:
        severity = "violation" if validation.count("violation") else "warning"
        faults = pluralize(validation.count(severity), severity)
        super().__init__(
            f"{name} has {faults}, so nothing was published. Correct them (nifcat convert "
            "--fix does some), or pass --force, which the metadata then records."
        )
        self.name = name
        self.validation = validation

    def __reduce__(self) -> tuple[type["InvalidDataError"], tuple[str, Validation]]:
        return InvalidDataError, (self.name, self.validation)


@dataclass(kw_only=True)
class Dataset:
    """An annotation set, or a cube of scores."""

    name: str
    iri: str
    files: tuple[Path, ...]
    corpus: Corpus | None = None
    statistics: Statistics | None = None
    violations: int | None = None
    """None if it was not validated."""
    twins: list[Twin] = field(default_factory=list)
    """How its documents pair with those of the first set."""
    cube: Graph | None = None

    def turtle(self, name_blanks: bool = False) -> Iterator[str]:
        """The prefixes, then whole statements."""
        if self.corpus:
            yield from to_turtle(self.corpus, self.twins, name_blanks)
            return
        yield turtle.format_prefixes()
        yield turtle.format_block(f"<{self.iri}>", ["a nifcat:PublishedGraph"])
        for subject, node in sorted(self.cube.nodes.items() if self.cube else ()):
            if ns.expand_term("nifcat:PublishedGraph") not in node[ns.TYPE]:
                yield turtle.format_block(
                    subject, turtle.format_properties(sorted(set(node.others(frozenset()))))
                )

    @property
    def slug(self) -> str:
        return make_slug(self.name)

    def make_record(self, triples: int, downloads: Sequence[Download] = ()) -> Record:
        return Record(
            name=self.name,
            iri=self.iri,
            triples=triples,
            contents=self._count_contents(),
            sources=[SourceFile(file.name, hash_file(file)) for file in self.files],
            conversion=f"Conversion by nifcat {__version__}",
            repairs=sorted(describe_repairs(self.corpus.repairs)) if self.corpus else [],
            downloads=list(downloads),
        )

    def _count_contents(self) -> Contents | None:
        if not (self.corpus and self.statistics):
            return None
        by_name, categories = self.statistics.categories, self.corpus.vocabulary.categories
        return Contents(
            documents=self.statistics.documents,
            mentions=self.statistics.mentions,
            annotations=self.statistics.annotations,
            categories={
                iri: by_name[c.name] for iri, c in categories.items() if by_name.get(c.name)
            },
            suggestions=self.corpus.suggestions,
            violations=self.violations,
        )


def make_slug(name: str) -> str:
    """A file name that cannot leave its folder."""
    return re.sub(r"[^\w.-]+", "-", name).strip(".-")[:100] or "set"


def prepare(
    sets: Sequence[SetLike],
    base: str | None,
    force: bool,
    checks: Checks,
    files: EntityFiles,
    options: ReadOptions,
) -> list[Dataset]:
    """The annotation sets in the order given, and then any cubes of scores."""
    located = locate_all(sets, options)
    cubes = [None if isinstance(item, Corpus) else _read_cube(item, base) for item in located]
    annotated = [item for item, cube in zip(located, cubes, strict=True) if not cube]
    corpora = read_located(annotated, options, "first")
    corpora = list(map(learn_entities(corpora, files, options, portable=True).describe, corpora))
    datasets = [_prepare_set(corpus, corpora[0], base, force, checks) for corpus in corpora]
    datasets += filter(None, cubes)
    slugs = Counter(dataset.slug.casefold() for dataset in datasets)
    for dataset in datasets:
        if slugs[dataset.slug.casefold()] > 1:
            raise SettingError(
                f"two sets are called {dataset.slug}. Name them apart with NAME=PATH."
            )
    return datasets


def _prepare_set(
    original: Corpus, first: Corpus, base: str | None, force: bool, checks: Checks
) -> Dataset:
    corpus = original.renamed(base)
    validation = validate(corpus, checks=_leave_out_harmless(checks))
    if not validation.conforms and not force:
        raise InvalidDataError(corpus.name, validation)
    return Dataset(
        name=corpus.name,
        iri=corpus.iri,
        files=corpus.files,
        corpus=corpus,
        statistics=stats(corpus)[0],
        violations=validation.count("violation"),
        twins=[] if original is first else pair_if_possible(first, original),
    )


def _leave_out_harmless(checks: Checks) -> Checks:
    """The rules that cannot stop a publication are not worth their time."""
    harmless = ("info",) if checks.strict else ("info", "warning")
    names = [name for name, shape in load_shapes().items() if shape.rule.severity in harmless]
    return replace(checks, ignore=[*checks.ignore, *names])


def _read_cube(files: SetFiles, base: str | None) -> Dataset | None:
    """The scores that `evaluate --format turtle` wrote, if that is what these files hold."""
    # A look at the prefixes saves parsing every ordinary set twice.
    if not files.is_rdf or ns.PREFIXES["qb"] not in next(files.files[0].source.pieces(), ""):
        return None
    graph = files.parse_graph()
    nodes = graph.nodes.values()
    if any(node[ns.LINK] for node in nodes) or not any(_CUBE in node[ns.TYPE] for node in nodes):
        return None
    return Dataset(
        name=files.name, iri=make_set_iri(files.name, base), files=files.paths, cube=graph
    )
