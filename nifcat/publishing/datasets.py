"""Getting sets ready to publish: named, paired, validated and turned into Turtle."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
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
from nifcat.formats.policy import ReadOptions
from nifcat.formats.reading import SetLike, locate_all, read_located
from nifcat.rdf import namespaces as ns
from nifcat.rdf import turtle
from nifcat.runtime.errors import NifcatError, SettingError
from nifcat.runtime.feedback import pluralize
from nifcat.scoring.statistics import Statistics, stats
from nifcat.validation.checks import Checks
from nifcat.validation.findings import Validation
from nifcat.validation.rules import load_shapes
from nifcat.validation.validator import validate

_CUBE = ns.expand_term("qb:DataSet")


class InvalidDataError(NifcatError):
    """A set has violations, so it was not published."""

    def __init__(self, name: str, validation: Validation) -> None:
        violations = pluralize(validation.count("violation"), "violation")
        super().__init__(
            f"{name} has {violations}, so nothing was published. Correct them (nifcat convert "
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
        """A file name that cannot leave its folder."""
        return re.sub(r"[^\w.-]+", "-", self.name).strip(".-")[:100] or "set"


def prepare(
    sets: Sequence[SetLike], base: str | None, force: bool, files: EntityFiles, options: ReadOptions
) -> list[Dataset]:
    """The annotation sets in the order given, and then any cubes of scores."""
    if not sets:
        raise SettingError("give at least one set to publish.")
    located = locate_all(sets, options)
    cubes = [None if isinstance(item, Corpus) else _read_cube(item, base) for item in located]
    annotated = [item for item, cube in zip(located, cubes, strict=True) if not cube]
    corpora = read_located(annotated, options, "first" if len(annotated) > 1 else "unknown")
    corpora = list(map(learn_entities(corpora, files, options, portable=True).describe, corpora))
    datasets = [_prepare_set(corpus, corpora[0], base, force) for corpus in corpora]
    datasets += filter(None, cubes)
    slugs = Counter(dataset.slug.casefold() for dataset in datasets)
    for dataset in datasets:
        if slugs[dataset.slug.casefold()] > 1:
            raise SettingError(
                f"two sets are called {dataset.slug}. Name them apart with NAME=PATH."
            )
    return datasets


def _prepare_set(original: Corpus, first: Corpus, base: str | None, force: bool) -> Dataset:
    corpus = original.renamed(base)
    # Only a violation stops a publication, so the other rules are not worth their time.
    milder = [name for name, shape in load_shapes().items() if shape.rule.severity != "violation"]
    validation = validate(corpus, checks=Checks(ignore=milder))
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
