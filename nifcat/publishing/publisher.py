"""Publishing sets."""

from collections.abc import Collection
from pathlib import Path
from typing import Unpack

from nifcat.entities.options import EntityOptions, split_entity_options
from nifcat.formats.policy import start_reading
from nifcat.formats.reading import SetLike
from nifcat.publishing.datasets import prepare
from nifcat.publishing.earlier_site import read_site
from nifcat.publishing.publication import Publication
from nifcat.publishing.site import Site
from nifcat.publishing.upload import remove_sets, upload
from nifcat.runtime.errors import SettingError
from nifcat.runtime.memory import pause_collector
from nifcat.runtime.output import StrPath
from nifcat.sparql.endpoint import Endpoint, connect
from nifcat.validation.checks import Checks


def publish(
    *sets: SetLike,
    to: StrPath | None = None,
    endpoint: Endpoint | str | None = None,
    publication: Publication | None = None,
    remove: Collection[str] = (),
    checks: Checks | None = None,
    force: bool = False,
    nquads: bool = False,
    gzip: bool = False,
    **options: Unpack[EntityOptions],
) -> dict[str, str]:
    """Write a static site `to` a folder, or load named graphs into an `endpoint`, or both.

    The other sets there are kept, except for those that `remove` names. So is the metadata
    that `publication` does not state.

    Returns the IRI of each set by name. A set that fails the `checks` raises an `InvalidDataError`
    unless `force` is given. Give the gold standard first: the others' documents pair with its own.
    """
    if to is None and endpoint is None:
        raise SettingError("say where to publish: --to DIR or --endpoint URL.")
    if not (sets or remove):
        raise SettingError("give at least one set to publish.")
    names = [remove] if isinstance(remove, str) else list(remove)
    files, read_options = split_entity_options(options)
    store, site = None if endpoint is None else connect(endpoint), None
    publication = publication or Publication()
    if to is not None:
        site = Site(folder=Path(to), earlier=read_site(Path(to)), nquads=nquads, gzip=gzip)
        publication = site.earlier.publication.override_with(publication)
        site.check_present(names)
    graphs_to_remove = [store.find_graph(name) for name in names] if store else []
    with pause_collector():
        datasets = prepare(sets, publication.base, force, checks or Checks(), files, read_options)
        if both := {*names, *graphs_to_remove} & {n for d in datasets for n in (d.name, d.iri)}:
            raise SettingError(f"{min(both)} cannot be both published and removed.")
        first = next((dataset.corpus for dataset in datasets), None)
        vocabulary = first.vocabulary if first else start_reading(read_options).vocabulary
        if site:
            site.write(datasets, names, publication, vocabulary)
        if store and datasets:
            upload(datasets, store, publication, vocabulary)
    if store and graphs_to_remove:
        remove_sets(graphs_to_remove, store)
    return {dataset.name: dataset.iri for dataset in datasets}
