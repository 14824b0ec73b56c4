"""A static site: dumps, their metadata, and pages, in a folder that can be hosted as it is."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import product
from pathlib import Path

from pyoxigraph import RdfFormat

from nifcat.corpus.vocabulary import Vocabulary
from nifcat.formats.reading import read
from nifcat.publishing import metadata
from nifcat.publishing.browsing import addresses
from nifcat.publishing.browsing.library import Library
from nifcat.publishing.browsing.pages import Pages
from nifcat.publishing.datasets import Dataset
from nifcat.publishing.earlier_metadata import EarlierSite
from nifcat.publishing.hosting import list_rewrite_rules
from nifcat.publishing.publication import Publication
from nifcat.publishing.records import Download, Record
from nifcat.publishing.site_folder import SiteFolder, update_folder
from nifcat.rdf import turtle
from nifcat.runtime.digests import hash_file
from nifcat.runtime.errors import OutputError, SettingError
from nifcat.runtime.feedback import notify, pluralize, silence_notices, track_step

_TRUE_OF_EVERY_SET = ("base", "license", "creator")
_TRUE_OF_ONE_VERSION = ("date", "doi", "citation")


@dataclass(frozen=True, kw_only=True)
class Site:
    """A folder that is about to be published to, with what it holds so far."""

    folder: Path
    earlier: EarlierSite
    nquads: bool
    gzip: bool

    def update_publication(self, stated: Publication) -> Publication:
        """The metadata of the site, with what is `stated` now in place of what it had."""
        earlier = self.earlier.publication
        if earlier.version and stated.version and stated.version != earlier.version:
            for fact in _TRUE_OF_ONE_VERSION:
                if (value := getattr(earlier, fact)) and getattr(stated, fact) is None:
                    notify(f"Version {stated.version} does not inherit the {fact} {value}.")
            earlier = replace(earlier, date=None, doi=None, citation=None)
        return earlier.override_with(stated)

    def check_present(self, names: Collection[str]) -> None:
        present = [record.name for record in self.earlier.records]
        if absent := set(names).difference(present):
            there = ", ".join(present) or "none"
            raise SettingError(f"{self.folder} has no set called {min(absent)}. It has {there}.")

    def read_kept(
        self,
        datasets: Sequence[Dataset],
        removed: Collection[str],
        publication: Publication,
        vocabulary: Vocabulary,
    ) -> list[Dataset]:
        """The sets that are neither replaced nor removed. Their pages link to the new ones."""
        leaving = {*removed, *(dataset.name for dataset in datasets)}
        records = [record for record in self.earlier.records if record.name not in leaving]
        names = [record.name for record in records] + [dataset.name for dataset in datasets]
        addresses.check_names(names, publication.base)
        for record in records:
            self._check_kept(record, publication, vocabulary)
        return [self._read_dump(record, vocabulary) for record in records]

    def sort(self, datasets: Sequence[Dataset]) -> list[Dataset]:
        """A set that is published again keeps its place in the list, and a new one comes last."""
        places = {record.name: place for place, record in enumerate(self.earlier.records)}
        return sorted(datasets, key=lambda dataset: places.get(dataset.name, len(places)))

    def write(
        self,
        datasets: Sequence[Dataset],
        kept: Sequence[Dataset],
        publication: Publication,
        vocabulary: Vocabulary,
    ) -> None:
        """Write the `datasets`, leave the dumps of the `kept` ones, and take any others off."""
        inputs = [*vocabulary.files, *(file for dataset in datasets for file in dataset.files)]
        earlier = {record.name: record for record in self.earlier.records}
        with update_folder(self.folder, self.earlier.manifest, inputs) as folder:
            records = {d.name: replace(earlier[d.name], role=d.role) for d in kept}
            for download in (d for record in records.values() for d in record.downloads):
                folder.keep(download.file, download.sha256)
            for dataset in datasets:
                had = earlier[dataset.name].downloads if dataset.name in earlier else []
                records[dataset.name] = self._add_dumps(folder, dataset, publication, had)
            listed = [records[dataset.name] for dataset in self.sort([*kept, *datasets])]
            library = Library(listed, [*kept, *datasets], vocabulary)
            with track_step("Writing pages"):
                folder.add_texts(_list_files(library, publication))
        _announce_missing_texts(library)

    def _check_kept(self, record: Record, publication: Publication, vocabulary: Vocabulary) -> None:
        """The site would no longer be true of a set that it keeps, if any of these changed."""
        remedy = f"Publish {record.name} again too, or pass --remove {record.name}."
        for fact in _TRUE_OF_EVERY_SET:
            if (getattr(publication, fact) or None) != getattr(self.earlier.publication, fact):
                raise SettingError(f"{self.folder} has {record.name} with another {fact}. {remedy}")
        for download in record.downloads:
            file = self.folder / download.file
            if not file.is_file() or hash_file(file) != download.sha256:
                raise OutputError(f"{file} was edited or removed. {remedy}")
        categories = record.contents.categories.keys() if record.contents else ()
        if not vocabulary.categories.keys() >= set(categories):
            raise SettingError(
                f"{self.folder} has {record.name}, which was published with other categories. "
                "Pass the same --vocabulary."
            )

    def _read_dump(self, record: Record, vocabulary: Vocabulary) -> Dataset:
        kept = Dataset(name=record.name, iri=record.iri, files=())
        if record.contents:
            dump = self.folder / record.downloads[0].file
            with silence_notices():
                kept.corpus = read(dump, keep_going=True, vocabulary=vocabulary)
            kept.corpus.name = record.name
        return kept

    def _add_dumps(
        self, folder: SiteFolder, dataset: Dataset, publication: Publication, had: list[Download]
    ) -> Record:
        """Write it in each form that was asked for, and in any that it `had` before."""
        has_nquads = self.nquads or any(download.file.endswith(".nq") for download in had)
        has_gzip = self.gzip or any(download.file.endswith(".gz") for download in had)
        syntaxes = [RdfFormat.TURTLE, RdfFormat.N_QUADS] if has_nquads else [RdfFormat.TURTLE]
        pieces, downloads = list(dataset.turtle(publication)), []
        for syntax, suffix in product(syntaxes, ["", ".gz"] if has_gzip else [""]):
            name = f"{addresses.make_slug(dataset.name)}.{syntax.file_extension}{suffix}"
            write = partial(turtle.write, pieces, syntax=syntax, graph=dataset.iri)
            downloads.append(Download(name, syntax.media_type, *folder.add(name, write)))
        return dataset.make_record(turtle.count_triples(pieces), downloads)


def _list_files(library: Library, publication: Publication) -> dict[str, Callable[[], str]]:
    """What makes each file other than the dumps, in the order in which they are put in place."""
    files = Pages(library, publication).files | list_rewrite_rules(library, publication.base)
    records = [shown.record for shown in library.sets]
    # These two come last, so that they are not there before the files that they describe.
    files[metadata.CATALOGUE] = partial(metadata.describe_site, publication, records, None)
    files[addresses.INDEX] = files.pop(addresses.INDEX)
    return files


def _announce_missing_texts(library: Library) -> None:
    """Where other sets have texts, the user most probably expects each set to be shown on them."""
    if not any(document.text for shown in library.sets for document in shown.documents):
        return
    for shown in library.sets:
        if missing := sum(d.text is None and bool(d.document.annotations) for d in shown.documents):
            notify(
                f"{shown.record.name} has {pluralize(missing, 'document')} with no text on the "
                "site. Such a document is shown on a gold text only if the two are published in "
                "one command, gold first, and agree on a mention."
            )
