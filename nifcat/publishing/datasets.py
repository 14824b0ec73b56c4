"""Getting sets ready to publish: named, paired, validated and turned into Turtle."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from nifcat.corpus.carrying import Twin
from nifcat.corpus.model import Corpus
from nifcat.corpus.naming import check_set_names, make_set_iri
from nifcat.corpus.pairing import pair_if_possible
from nifcat.entities.advice import learn_entities
from nifcat.entities.entity_files import EntityFiles
from nifcat.formats.files import SetFiles
from nifcat.formats.nif.graph import Graph
from nifcat.formats.nif.writer import to_turtle
from nifcat.formats.policy import ReadOptions, describe_repairs
from nifcat.formats.reading import SetLike, locate_all, read_located
from nifcat.publishing.cubes import format_published_cube, read_cube
from nifcat.publishing.metadata import format_licence
from nifcat.publishing.publication import Publication
from nifcat.publishing.records import Contents, Download, Record, SourceFile
from nifcat.publishing.roles import Role
from nifcat.rdf.namespaces import LICENCE
from nifcat.runtime.digests import hash_file
from nifcat.runtime.errors import NifcatError
from nifcat.runtime.feedback import notify, pluralize
from nifcat.runtime.version import __version__
from nifcat.scoring.statistics import Statistics, stats
from nifcat.validation.checks import Checks
from nifcat.validation.findings import Validation
from nifcat.validation.rules import load_shapes
from nifcat.validation.validator import validate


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
    validation: Validation | None = None
    ignored_rules: Collection[str] = ()
    role: Role | None = None
    twins: list[Twin] = field(default_factory=list)
    """How its documents pair with those of the first set."""
    cube: Graph | None = None

    def turtle(self, publication: Publication, name_blanks: bool = False) -> Iterator[str]:
        """The prefixes, then whole statements. A dump travels alone, so it states its licence."""
        licence = format_licence(publication)
        if self.corpus:
            corpus = _state_licence(self.corpus, licence) if licence else self.corpus
            return to_turtle(corpus, self.twins, name_blanks)
        assert self.cube
        return format_published_cube(self.cube, self.iri, licence, rename=bool(publication.base))

    def with_version(self, publication: Publication) -> "Dataset":
        """The same dataset under the IRI of the publication's version, as a store keeps it."""
        iri = make_set_iri(self.name, publication.base, publication.version)
        corpus = self.corpus and self.corpus.renamed(publication.base, publication.version)
        return replace(self, iri=iri, corpus=corpus)

    def make_record(self, triples: int, downloads: Sequence[Download] = ()) -> Record:
        return Record(
            name=self.name,
            iri=self.iri,
            triples=triples,
            contents=self._count_contents(),
            sources=[SourceFile(file.name, hash_file(file)) for file in self.files],
            conversion=f"Conversion by nifcat {__version__}",
            repairs=sorted(describe_repairs(self.corpus.repairs)) if self.corpus else [],
            role=self.role,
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
            violations=self.validation.count("violation") if self.validation else None,
            ignored_rules=sorted(set(self.ignored_rules)),
            broken_rules=_describe_broken_rules(self.validation) if self.validation else [],
        )


def _describe_broken_rules(validation: Validation) -> list[str]:
    broken = Counter(f.rule for f in validation.findings if f.severity == "violation")
    return [
        f"{pluralize(count, 'violation')} of {name}: {validation.rules[name].summary}"
        for name, count in sorted(broken.items())
    ]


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
    if datasets:
        check_set_names([dataset.name for dataset in datasets])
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
        validation=validation,
        ignored_rules=checks.ignore,
        twins=[] if original is first else pair_if_possible(first, original),
    )


def _leave_out_harmless(checks: Checks) -> Checks:
    """The rules that cannot stop a publication are not worth their time."""
    harmless = ("info",) if checks.strict else ("info", "warning")
    names = [name for name, shape in load_shapes().items() if shape.rule.severity in harmless]
    return replace(checks, ignore=[*checks.ignore, *names])


def _read_cube(files: SetFiles, base: str | None) -> Dataset | None:
    if cube := read_cube(files):
        return Dataset(
            name=files.name, iri=make_set_iri(files.name, base), files=files.paths, cube=cube
        )
    return None


def _state_licence(corpus: Corpus, licence: str) -> Corpus:
    about = corpus.descriptions.get(f"<{corpus.iri}>", ())
    for predicate, earlier in about:
        if predicate == LICENCE and earlier != licence:
            notify(f"{corpus.name} stated the licence {earlier}, and now states {licence}.")
    stated = (*(statement for statement in about if statement[0] != LICENCE), (LICENCE, licence))
    return replace(corpus, descriptions=corpus.descriptions | {f"<{corpus.iri}>": stated})
