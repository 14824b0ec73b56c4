"""What a site already holds, read back from its `void.ttl`."""

from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import unquote

from pyoxigraph import RdfFormat, parse

from nifcat.formats.nif.graph import Graph
from nifcat.formats.nif.nodes import Node
from nifcat.publishing.metadata import CATALOGUE, MEDIA_TYPES
from nifcat.publishing.publication import Publication
from nifcat.publishing.records import Contents, Download, Record, SourceFile
from nifcat.publishing.site_folder import MANIFEST, read_manifest
from nifcat.rdf.namespaces import expand, expand_term
from nifcat.rdf.terms import get_local_name, read_value
from nifcat.runtime.digests import hash_file
from nifcat.runtime.errors import OutputError


@dataclass(frozen=True)
class EarlierSite:
    """It is empty if the folder holds no site."""

    publication: Publication = field(default_factory=Publication)
    records: list[Record] = field(default_factory=list)
    manifest: dict[str, str] = field(default_factory=dict)
    """The checksum of each of its files, as they were when it was read."""


def read_site(folder: Path) -> EarlierSite:
    manifest, file = read_manifest(folder / MANIFEST), folder / CATALOGUE
    if not manifest:
        return EarlierSite()
    if not file.is_file() or hash_file(file) != manifest[CATALOGUE]:
        raise OutputError(
            f"{file} was edited or removed, so nifcat cannot tell which sets the site has. "
            "Restore it, or publish to another folder."
        )
    # Without a base, the addresses of the downloads are relative.
    quads = parse(path=file, format=RdfFormat.TURTLE, base_iri="file:///")
    catalogue = _Catalogue(Graph.from_quads(quads))
    return EarlierSite(catalogue.read_publication(), catalogue.read_records(), manifest)


class _Catalogue:
    """nifcat wrote these triples, and their checksum is right, so their shape can be trusted."""

    def __init__(self, graph: Graph) -> None:
        self._nodes = graph.nodes
        self._root = next(iter(graph.nodes.values()))

    def _list(self, node: Node, name: str) -> list[str]:
        return list(map(read_value, node[expand_term(name)]))

    def _get(self, node: Node, name: str) -> str | None:
        return next(iter(self._list(node, name)), None)

    def _require(self, node: Node, name: str) -> str:
        return self._list(node, name)[0]

    def _follow(self, node: Node, name: str) -> list[Node]:
        return [self._nodes[term] for term in node[expand_term(name)] if term in self._nodes]

    def read_publication(self) -> Publication:
        root = self._root
        base = read_value(root.subject).removesuffix(CATALOGUE)
        names = (self._get(agent, "foaf:name") for agent in self._follow(root, "dct:creator"))
        return Publication(
            title=self._get(root, "dct:title"),
            description=self._get(root, "dct:description"),
            creator=next(names, self._get(root, "dct:creator")),
            license=self._get(root, "dct:license"),
            base=None if base == "urn:nifcat:" else base,
        )

    def read_records(self) -> list[Record]:
        return list(map(self._read_record, self._follow(self._root, "dcat:dataset")))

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
