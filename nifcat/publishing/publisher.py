"""Publishing sets."""

from collections.abc import Collection, Sequence
from pathlib import Path
from typing import Unpack

from nifcat.entities.options import EntityOptions, split_entity_options
from nifcat.formats.policy import start_reading
from nifcat.formats.reading import SetLike
from nifcat.publishing.datasets import Dataset, prepare
from nifcat.publishing.earlier_metadata import fetch_role, read_site
from nifcat.publishing.publication import Publication
from nifcat.publishing.roles import Role, announce_roles, infer_roles, state_roles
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
    gold: Collection[str] = (),
    systems: Collection[str] = (),
    remove: Collection[str] = (),
    checks: Checks | None = None,
    force: bool = False,
    nquads: bool = False,
    gzip: bool = False,
    **options: Unpack[EntityOptions],
) -> dict[str, str]:
    """Write a static site `to` a folder, or load named graphs into an `endpoint`, or both.

    The other sets there are kept, except for those that `remove` names. So is the metadata
    that `publication` does not state. `gold` and `systems` name the sets that are gold standards
    and system output, where nifcat cannot tell.

    Returns the IRI of each set by name. A set that fails the `checks` raises an `InvalidDataError`
    unless `force` is given. Give the gold standard first: the others' documents pair with its own.
    """
    if to is None and endpoint is None:
        raise SettingError("say where to publish: --to DIR or --endpoint URL.")
    remove = [remove] if isinstance(remove, str) else remove
    publication = publication or Publication()
    files, read_options = split_entity_options(options)
    store, site = None if endpoint is None else connect(endpoint), None
    if to is not None:
        site = Site(folder=Path(to), earlier=read_site(Path(to)), nquads=nquads, gzip=gzip)
        publication = site.update_publication(publication)
        site.check_present(remove)
    # With no set, a site that exists can still be given new metadata.
    if not (sets or remove or (site and site.earlier.records and not store)):
        raise SettingError("give at least one set to publish.")
    graphs_to_remove = [store.find_graph(name) for name in remove] if store else []
    with pause_collector():
        datasets = prepare(sets, publication.base, force, checks or Checks(), files, read_options)
        for_store = [dataset.with_version(publication) for dataset in datasets] if store else []
        _refuse_removing(datasets, remove, for_store, graphs_to_remove)
        first = next((dataset.corpus for dataset in datasets), None)
        vocabulary = first.vocabulary if first else start_reading(read_options).vocabulary
        kept = site.read_kept(datasets, remove, publication, vocabulary) if site else []
        listed = site.sort([*kept, *datasets]) if site else datasets
        corpora = [dataset.corpus for dataset in listed if dataset.corpus]
        earlier = _find_earlier_roles(site, store, for_store)
        stated = state_roles(gold, systems, corpora)
        roles = infer_roles(corpora, earlier | stated, [d.corpus for d in datasets if d.corpus])
        for dataset in (*listed, *for_store):
            dataset.role = roles.get(dataset.name)
        if site:
            site.write(datasets, kept, publication, vocabulary)
        if store and datasets:
            upload(for_store, store, publication, vocabulary)
    # A new file may have taken the name of a set, so a role that it inherits is announced too.
    settled = stated.keys() | (earlier.keys() & {dataset.name for dataset in kept})
    announce_roles(roles, [corpus.name for corpus in corpora if corpus.name not in settled])
    if store and graphs_to_remove:
        remove_sets(graphs_to_remove, store)
    return {dataset.name: dataset.iri for dataset in for_store or datasets}


def _find_earlier_roles(
    site: Site | None, store: Endpoint | None, for_store: Sequence[Dataset]
) -> dict[str, Role]:
    in_store = [(d.name, fetch_role(store, d.iri)) for d in for_store] if store else []
    on_site = [(record.name, record.role) for record in site.earlier.records] if site else []
    return {name: role for name, role in (*in_store, *on_site) if role}


def _refuse_removing(
    for_site: Sequence[Dataset],
    names: Collection[str],
    for_store: Sequence[Dataset],
    graphs: Collection[str],
) -> None:
    """Refuse to remove, by its name or as the graph that a name led to, what is being published."""
    clashes = [dataset.name for dataset in for_site if dataset.name in names]
    clashes += [dataset.name for dataset in for_store if dataset.iri in graphs]
    if clashes:
        raise SettingError(f"{clashes[0]} cannot be both published and removed.")
