"""A static site: dumps, their metadata, and pages, in a folder that can be hosted as it is."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import product
from pathlib import Path

from pyoxigraph import RdfFormat

from nifcat.corpus.vocabulary import Vocabulary
from nifcat.pages.rendering import render
from nifcat.publishing import metadata
from nifcat.publishing.datasets import Dataset, make_slug
from nifcat.publishing.earlier_site import EarlierSite
from nifcat.publishing.publication import Publication
from nifcat.publishing.records import Download, Record
from nifcat.publishing.site_folder import SiteFolder, update_folder
from nifcat.publishing.vocabulary_page import render_vocabulary
from nifcat.rdf import turtle
from nifcat.runtime.errors import OutputError, SettingError
from nifcat.validation.rules import read_shapes_text

_RESERVED_NAMES = ("vocabulary", "shapes", "void")
_TRUE_OF_EVERY_SET = ("base", "license", "creator")


@dataclass(frozen=True, kw_only=True)
class Site:
    """A folder that is about to be published to, with what it holds so far."""

    folder: Path
    earlier: EarlierSite
    nquads: bool
    gzip: bool

    def check_present(self, names: Collection[str]) -> None:
        present = [record.name for record in self.earlier.records]
        if absent := set(names).difference(present):
            there = ", ".join(present) or "none"
            raise SettingError(f"{self.folder} has no set called {min(absent)}. It has {there}.")

    def write(
        self,
        datasets: Sequence[Dataset],
        removed: Collection[str],
        publication: Publication,
        vocabulary: Vocabulary,
    ) -> None:
        """Add or replace the `datasets`, take the sets called `removed` off, and keep the rest."""
        leaving = {*removed, *(dataset.name for dataset in datasets)}
        kept = [record for record in self.earlier.records if record.name not in leaving]
        _check_names(datasets, kept)
        for record in kept:
            self._check_kept(record, publication, vocabulary)
        inputs = [*vocabulary.files, *(file for dataset in datasets for file in dataset.files)]
        with update_folder(self.folder, self.earlier.manifest, inputs) as folder:
            # A set that is published again stays in its place in the list.
            by_name = {r.name: r for r in self.earlier.records if r.name not in removed}
            by_name |= {dataset.name: self._add_dataset(folder, dataset) for dataset in datasets}
            records = list(by_name.values())
            for download in (download for record in kept for download in record.downloads):
                folder.keep(download.file)
            void = metadata.HEADER + metadata.describe_catalogue(publication, records)
            void += "".join(metadata.describe_dataset(record, publication) for record in records)
            folder.add_text(metadata.CATALOGUE, void)
            folder.add_text("vocabulary.ttl", vocabulary.turtle())
            folder.add_text("vocabulary.html", render_vocabulary(vocabulary))
            folder.add_text("shapes.ttl", read_shapes_text())
            index = render("site.html", publication=publication, datasets=records)
            folder.add_text("index.html", index)

    def _check_kept(self, record: Record, publication: Publication, vocabulary: Vocabulary) -> None:
        """The site would no longer be true of a set that it keeps, if any of these changed."""
        remedy = f"Publish {record.name} again too, or pass --remove {record.name}."
        for fact in _TRUE_OF_EVERY_SET:
            if getattr(publication, fact) != getattr(self.earlier.publication, fact):
                raise SettingError(f"{self.folder} has {record.name} with another {fact}. {remedy}")
        for download in record.downloads:
            if not (self.folder / download.file).is_file():
                raise OutputError(f"{self.folder / download.file} is gone. {remedy}")
        if (
            record.contents
            and not record.contents.categories.keys() <= vocabulary.categories.keys()
        ):
            raise SettingError(
                f"{self.folder} has {record.name}, which was published with other categories. "
                "Pass the same --vocabulary."
            )

    def _add_dataset(self, folder: SiteFolder, dataset: Dataset) -> Record:
        """Write it in each form that was asked for, and in any that it had before."""
        earlier = [
            d.file for r in self.earlier.records if r.name == dataset.name for d in r.downloads
        ]
        has_nquads = self.nquads or any(file.endswith(".nq") for file in earlier)
        has_gzip = self.gzip or any(file.endswith(".gz") for file in earlier)
        pieces = list(dataset.turtle())
        downloads = _add_dumps(folder, dataset, pieces, nquads=has_nquads, gzip=has_gzip)
        return dataset.make_record(turtle.count_triples(pieces), downloads)


def _check_names(datasets: Sequence[Dataset], kept: Sequence[Record]) -> None:
    taken = {*_RESERVED_NAMES, *(make_slug(record.name).casefold() for record in kept)}
    for dataset in datasets:
        if dataset.slug.casefold() in taken:
            raise SettingError(
                f"the site needs the name {dataset.slug}. Use NAME=PATH for that set."
            )


def _add_dumps(
    folder: SiteFolder, dataset: Dataset, pieces: list[str], *, nquads: bool, gzip: bool
) -> list[Download]:
    """Write the dataset, whose Turtle is in `pieces`, in each form that was asked for."""
    syntaxes = [RdfFormat.TURTLE, RdfFormat.N_QUADS] if nquads else [RdfFormat.TURTLE]
    suffixes = ["", ".gz"] if gzip else [""]
    downloads = []
    for syntax, suffix in product(syntaxes, suffixes):
        name = f"{dataset.slug}.{syntax.file_extension}{suffix}"
        written = folder.add(name, partial(turtle.write, pieces, syntax=syntax, graph=dataset.iri))
        downloads.append(Download(name, syntax.media_type, written.size, written.sha256))
    return downloads
