"""A static site: dumps, their metadata, and pages, in a folder that can be hosted as it is."""

from collections.abc import Sequence
from functools import partial
from itertools import product
from pathlib import Path

from pyoxigraph import RdfFormat

from nifcat.corpus.vocabulary import Vocabulary
from nifcat.pages.rendering import render
from nifcat.publishing import metadata
from nifcat.publishing.datasets import Dataset
from nifcat.publishing.publication import Publication
from nifcat.publishing.site_folder import SiteFolder, update_folder
from nifcat.publishing.vocabulary_page import render_vocabulary
from nifcat.rdf import turtle
from nifcat.runtime.errors import SettingError
from nifcat.validation.rules import read_shapes_text

_RESERVED_NAMES = ("vocabulary", "shapes", "void")


def write_site(
    datasets: Sequence[Dataset],
    directory: Path,
    publication: Publication,
    vocabulary: Vocabulary,
    *,
    nquads: bool,
    gzip: bool,
) -> None:
    for dataset in datasets:
        if dataset.slug.casefold() in _RESERVED_NAMES:
            raise SettingError(
                f"the site needs the name {dataset.slug}. Use NAME=PATH for that set."
            )
    inputs = [*vocabulary.files, *(file for dataset in datasets for file in dataset.files)]
    with update_folder(directory, inputs) as folder:
        void = metadata.HEADER + metadata.describe_catalogue(publication, datasets)
        listed = []
        for dataset in datasets:
            pieces = list(dataset.turtle())
            downloads = _add_dumps(folder, dataset, pieces, nquads=nquads, gzip=gzip)
            void += metadata.describe_dataset(
                dataset, publication, triples=turtle.count_triples(pieces), downloads=downloads
            )
            listed.append((dataset, downloads))
        folder.add_text("void.ttl", void)
        folder.add_text("vocabulary.ttl", vocabulary.turtle())
        folder.add_text("vocabulary.html", render_vocabulary(vocabulary))
        folder.add_text("shapes.ttl", read_shapes_text())
        folder.add_text("index.html", render("site.html", publication=publication, datasets=listed))


def _add_dumps(
    folder: SiteFolder, dataset: Dataset, pieces: list[str], *, nquads: bool, gzip: bool
) -> list[metadata.Download]:
    """Write the dataset, whose Turtle is in `pieces`, in each form that was asked for."""
    syntaxes = [RdfFormat.TURTLE, RdfFormat.N_QUADS] if nquads else [RdfFormat.TURTLE]
    suffixes = ["", ".gz"] if gzip else [""]
    downloads = []
    for syntax, suffix in product(syntaxes, suffixes):
        name = f"{dataset.slug}.{syntax.file_extension}{suffix}"
        written = folder.add(name, partial(turtle.write, pieces, syntax=syntax, graph=dataset.iri))
        downloads.append(metadata.Download(name, syntax.media_type, written.size, written.sha256))
    return downloads
