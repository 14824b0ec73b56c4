"""Publishing sets."""

from pathlib import Path
from typing import Unpack

from nifcat.entities.options import EntityOptions, split_entity_options
from nifcat.formats.policy import start_reading
from nifcat.formats.reading import SetLike
from nifcat.publishing.datasets import prepare
from nifcat.publishing.publication import Publication
from nifcat.publishing.site import write_site
from nifcat.publishing.upload import upload
from nifcat.runtime.errors import SettingError
from nifcat.runtime.memory import pause_collector
from nifcat.runtime.output import StrPath
from nifcat.sparql.endpoint import Endpoint, connect


def publish(
    *sets: SetLike,
    to: StrPath | None = None,
    endpoint: Endpoint | str | None = None,
    publication: Publication | None = None,
    force: bool = False,
    nquads: bool = False,
    gzip: bool = False,
    **options: Unpack[EntityOptions],
) -> dict[str, str]:
    """Write a static site `to` a folder, or load named graphs into an `endpoint`, or both.

    Returns the IRI of each set by name. A set with violations raises an `InvalidDataError`
    unless `force` is given. Give the gold standard first: the others' documents pair with its own.
    """
    if to is None and endpoint is None:
        raise SettingError("say where to publish: --to DIR or --endpoint URL.")
    store = None if endpoint is None else connect(endpoint)
    publication = publication or Publication()
    files, read_options = split_entity_options(options)
    with pause_collector():
        datasets = prepare(sets, publication.base, force, files, read_options)
        first = datasets[0].corpus
        vocabulary = first.vocabulary if first else start_reading(read_options).vocabulary
        if to is not None:
            write_site(datasets, Path(to), publication, vocabulary, nquads=nquads, gzip=gzip)
        if store:
            upload(datasets, store, publication, vocabulary)
    return {dataset.name: dataset.iri for dataset in datasets}
