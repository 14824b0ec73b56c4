"""What was published before, read back from the `void.ttl` of a site or from a store."""

from dataclasses import dataclass, field, replace
from pathlib import Path
from urllib.parse import unquote

from pyoxigraph import RdfFormat, parse

from nifcat.formats.nif.graph import Graph
from nifcat.formats.nif.nodes import Node
from nifcat.publishing.browsing.addresses import INDEX
from nifcat.publishing.identifiers import Creator
from nifcat.publishing.metadata import CATALOGUE, MEDIA_TYPES, NO_BASE, name_metadata_graph
from nifcat.publishing.publication import Publication
from nifcat.publishing.records import Contents, Download, Record, SourceFile
from nifcat.publishing.roles import Role
from nifcat.publishing.site_folder import MANIFEST, Manifest, read_manifest
from nifcat.rdf.namespaces import expand, expand_term
from nifcat.rdf.terms import format_iri, get_local_name, read_value
from nifcat.runtime.digests import hash_file
from nifcat.runtime.errors import OutputError
from nifcat.sparql.endpoint import Endpoint
from nifcat.sparql.fetching import fetch_triples


@dataclass(frozen=True)
class EarlierSite:
    """It is empty if the folder holds no site."""

    publication: Publication = field(default_factory=Publication)
    records: list[Record] = field(default_factory=list)
    manifest: Manifest = field(default_factory=set)
    """The checksum of each of its files, as they were when it was read."""


def read_site(folder: Path) -> EarlierSite:
    manifest, file = read_manifest(folder / MANIFEST), folder / CATALOGUE
    if not file.exists() and not (folder / INDEX).exists():
        # The folder is new, or its first run was interrupted.
        return EarlierSite(manifest=manifest)
    if not manifest:
        return EarlierSite()
    if not file.is_file() or (CATALOGUE, hash_file(file)) not in manifest:
        raise OutputError(
            f"{file} was edited or removed, so nifcat cannot tell which sets the site has. "
            "Restore it, or publish to another folder."
        )
    # Without a base, the addresses of the downloads are relative.
    quads = parse(path=file, format=RdfFormat.TURTLE, base_iri="file:///")
    graph = Graph.from_quads(quads)
    catalogue, root = _Catalogue(graph), next(iter(graph.nodes.values()))
    base = read_value(root.subject).removesuffix(CATALOGUE)
    publication = replace(catalogue.read_publication(root), base=None if base == NO_BASE else base)
    return EarlierSite(publication, catalogue.read_records(root), manifest)


def fetch_publication(endpoint: Endpoint, set_iri: str, name: str) -> Publication:
    """What was said of a set when it was last published to a store. It is empty for a new set."""
    triples = fetch_triples(endpoint, name_metadata_graph(set_iri), "isIRI(?s) && !isBlank(?o)")
    graph = Graph.from_quads(parse(triples, RdfFormat.N_TRIPLES, lenient=True))
    if f"<{set_iri}>" not in graph.nodes:
        return Publication()
    publication = _Catalogue(graph).read_publication(graph.nodes[f"<{set_iri}>"])
    title = publication.title or name
    return replace(publication, title=None if title == name else title.removesuffix(f": {name}"))


def fetch_role(endpoint: Endpoint, set_iri: str) -> Role | None:
    """The role that a set was given when it was last published to a store."""
    pattern = f"{format_iri(set_iri)} {expand_term('dct:type')} ?role"
    graph = format_iri(name_metadata_graph(set_iri))
    rows = endpoint.select(f"SELECT ?role WHERE {{ GRAPH {graph} {{ {pattern} }} }}")
    return next((Role(f"<{row['role']}>") for row in rows), None)


class _Catalogue:
    """nifcat wrote these triples, so their shape can be trusted."""

    def __init__(self, graph: Graph) -> None:
        self._nodes = graph.nodes

    def _list(self, node: Node, name: str) -> list[str]:
        return list(map(read_value, node[expand_term(name)]))

    def _get(self, node: Node, name: str) -> str | None:
        return next(iter(self._list(node, name)), None)

    def _require(self, node: Node, name: str) -> str:
        return self._list(node, name)[0]

    def _follow(self, node: Node, name: str) -> list[Node]:
        return [self._nodes[term] for term in node[expand_term(name)] if term in self._nodes]

    def read_publication(self, about: Node) -> Publication:
        """What is said of a catalogue or of a dataset."""
        creators = (self._read_creator(term, about) for term in about[expand_term("dct:creator")])
        return Publication(
            title=self._get(about, "dct:title"),
            description=self._get(about, "dct:description"),
            creator=list(map(str, creators)),
            license=self._get(about, "dct:license"),
            version=self._get(about, "dcat:version"),
            date=self._get(about, "dct:issued"),
            doi=self._get(about, "dct:identifier"),
            citation=self._get(about, "dct:bibliographicCitation"),
            source=self._get(about, "dct:source"),
            languages=self._list(about, "dc:language"),
        )

    def _read_creator(self, term: str, about: Node) -> Creator:
        name = self._get(self._nodes[term], "foaf:name") if term in self._nodes else None
        is_minted = term.startswith(f"{about.subject[:-1]}#creator")
        return Creator(name, None if is_minted else read_value(term))

    def read_records(self, catalogue: Node) -> list[Record]:
        return list(map(self._read_record, self._follow(catalogue, "dcat:dataset")))

    def _read_record(self, dataset: Node) -> Record:
        iri = read_value(dataset.subject)
        (conversion,) = self._follow(dataset, "prov:wasGeneratedBy")
        return Record(
            name=unquote(get_local_name(iri)),
            iri=iri,
            triples=int(self._require(dataset, "void:triples")),
            contents=self._read_contents(dataset),
            sources=[
                SourceFile(self._require(source, "dct:title"), self._read_checksum(source))
                for source in self._follow(dataset, "prov:wasDerivedFrom")
            ],
            conversion=self._require(conversion, "rdfs:label"),
            repairs=self._list(conversion, "nifcat:repair"),
            role=next(map(Role, dataset[expand_term("dct:type")]), None),
            downloads=list(map(self._read_download, self._follow(dataset, "dcat:distribution"))),
        )

    def _read_contents(self, dataset: Node) -> Contents | None:
        parts = self._follow(dataset, "void:classPartition")
        by_class = {self._require(part, "void:class"): part for part in parts}
        if not by_class:
            return None
        everything = by_class.pop(expand("nifcat:Annotation"))
        return Contents(
            documents=int(self._require(dataset, "nifcat:documents")),
            mentions=int(self._require(dataset, "nifcat:mentions")),
            annotations=int(self._require(everything, "void:entities")),
            categories={c: int(self._require(p, "nifcat:mentions")) for c, p in by_class.items()},
            suggestions=int(self._get(dataset, "nifcat:suggestions") or 0),
            violations=int(self._require(dataset, "nifcat:violations")),
            ignored_rules=self._list(dataset, "nifcat:ignoredRule"),
            broken_rules=self._list(dataset, "nifcat:brokenRule"),
        )

    def _read_download(self, distribution: Node) -> Download:
        return Download(
            file=unquote(get_local_name(self._require(distribution, "dcat:downloadURL"))),
            media_type=self._require(distribution, "dcat:mediaType").removeprefix(MEDIA_TYPES),
            size=int(self._require(distribution, "dcat:byteSize")),
            sha256=self._read_checksum(distribution),
        )

    def _read_checksum(self, node: Node) -> str:
        (checksum,) = self._follow(node, "spdx:checksum")
        return self._require(checksum, "spdx:checksumValue")
