"""What is asked of an endpoint about one set, to check that it fits another."""

from collections.abc import Sequence
from functools import cached_property
from itertools import product
from typing import NamedTuple

from nifcat.corpus.model import Annotation, Corpus, Document, Segment
from nifcat.corpus.naming import name_to_iri
from nifcat.corpus.protocols import DEFAULT_PROTOCOL
from nifcat.corpus.vocabulary import Vocabulary
from nifcat.rdf.namespaces import DOCUMENTS
from nifcat.scoring.query_files import build_query
from nifcat.sparql.endpoint import Endpoint
from nifcat.sparql.queries import Row


class PublishedDocument(NamedTuple):
    document: Document
    """It has neither text nor annotations."""
    key: str
    text_digest: str
    """That of the text which its keys count offsets in. It is empty if that text is unknown."""


def are_joined_alike(sets: Sequence[Row], signature: str | None = None) -> bool:
    """Whether equal entities have equal keys in these sets, of which the first is the gold.

    They must have been published with the same files, which have the `signature` if one is given.
    Two links in different knowledge bases that those files both lack could still be equal.
    """
    signatures = {about.get("joinedBy", "") for about in sets}
    if len(signatures) > 1 or (signature and signatures != {signature}):
        return False
    in_gold, *in_systems = (about.get("unmappedBases", "").split() for about in sets)
    return all(one == other for bases in in_systems for one, other in product(in_gold, bases))


def _add_keys(document: Document, row: Row) -> PublishedDocument:
    if "alignedTo" in row:
        key, _, text_digest = row["alignedTo"].partition(" ")
        return PublishedDocument(document, key, text_digest)
    return PublishedDocument(document, row["key"], row.get("textDigest", ""))


class PublishedSet:
    def __init__(self, endpoint: Endpoint, about: Row, vocabulary: Vocabulary) -> None:
        """`about` is the set's row among the `Endpoint.sets`."""
        self.name = about["name"]
        self.graph = about["graph"]
        self.fingerprint = about["fingerprint"]
        self.suggestions = int(about.get("suggestions", 0))
        self.knowledge_bases = set(about.get("knowledgeBases", "").split())
        self.joined_by = about.get("joinedBy", "")
        self.has_word_keys = "hasWordKeys" in about
        self.omits_empty_documents = "omitsEmptyDocuments" in about
        self._endpoint = endpoint
        self._protocol_names = {p.iri: name for name, p in vocabulary.protocols.items()}

    def _select(self, name: str) -> list[Row]:
        return self._endpoint.select(build_query(f"endpoint/{name}", self.graph))

    @cached_property
    def documents(self) -> list[PublishedDocument]:
        rows = self._select("documents")
        by_context = {row["context"]: self._read_document(row) for row in rows}
        Corpus(self.name, list(by_context.values())).separate_documents()
        found = (_add_keys(by_context[row["context"]], row) for row in rows)
        return sorted(found, key=lambda published: published.document.iri)

    def _read_document(self, row: Row) -> Document:
        iri = name_to_iri(row["id"], DOCUMENTS) if "id" in row else row["context"]
        document = Document(iri, corpus=row.get("corpus"))
        document.protocol = self._protocol_names.get(row.get("protocol", ""), DEFAULT_PROTOCOL)
        document.unplaced = int(row.get("unplaced", 0))
        return document

    def fetch_spans(self) -> set[tuple[str, int, int]]:
        keys = (row["span"].split() for row in self._select("spans"))
        return {(document, int(begin), int(end)) for document, begin, end in keys}

    @cached_property
    def texts(self) -> dict[str, str]:
        return {row["key"]: row["text"] for row in self._select("texts")}

    @cached_property
    def quotations(self) -> dict[str, Document]:
        """By key, the spans and anchors of each document that has no text."""
        found: dict[str, Document] = {}
        for row in self._select("quotations"):
            document = found.setdefault(row["key"], Document(row["key"]))
            begin, end, anchor = int(row["begin"]), int(row["end"]), row.get("anchor")
            if "link" in row:
                document.annotations.append(Annotation(begin, end, row["link"], anchor=anchor))
            else:
                document.segments.append(Segment(begin, end, anchor))
        return found
