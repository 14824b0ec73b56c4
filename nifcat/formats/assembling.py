"""Making one corpus of the files of a set, in which two documents are never fused by accident."""

from collections.abc import Iterator

from nifcat.corpus.matching import group_documents
from nifcat.corpus.model import Corpus, Document
from nifcat.formats.builder import Builder
from nifcat.formats.files import SetFile, SetFiles
from nifcat.formats.nif.graph import Graph
from nifcat.formats.nif.reader import read_graph
from nifcat.formats.policy import Reading
from nifcat.formats.source import get_stem
from nifcat.rdf import namespaces as ns
from nifcat.runtime.errors import InputError, Place
from nifcat.runtime.feedback import track_step
from nifcat.runtime.memory import pause_collector


def read_files(files: SetFiles, reading: Reading) -> Corpus:
    with pause_collector():
        corpus = Corpus(files.name, vocabulary=reading.vocabulary, files=files.paths)
        by_file = list(_read_rdf_files(files, corpus, reading))
        for file in files.files:
            if not file.format.syntax:
                by_file.append(_read_plain_file(file, corpus, reading))
        corpus.documents = _join_files(by_file)
        if files.is_named:
            corpus.stated_iri = corpus.base = None
        return reading.complete(corpus, place=str(files.path))


def parse_graphs(files: SetFiles) -> list[Graph]:
    """The RDF files as one graph, or as one each if together they would fuse documents."""
    whole = files.parse_graph()
    if len(whole.files) > 1 and _reuses_document_ids(whole):
        return [Graph([file]) for file in files.list_rdf_files()]
    return [whole]


def _read_rdf_files(files: SetFiles, corpus: Corpus, reading: Reading) -> Iterator[list[Document]]:
    """The documents of the RDF files. What else they say goes straight into `corpus`."""
    identities = set()
    for graph in parse_graphs(files):
        part = read_graph(graph, files.name, reading)
        identities.add((part.stated_iri, part.base))
        for subject, statements in part.descriptions.items():
            corpus.descriptions[subject] = corpus.descriptions.get(subject, ()) + statements
        corpus.same_as |= part.same_as
        corpus.omits_empty_documents |= part.omits_empty_documents
        yield part.documents
    if len(identities) == 1:
        corpus.stated_iri, corpus.base = identities.pop()


def _reuses_document_ids(graph: Graph) -> bool:
    """Whether the files use one IRI for several documents, as when each numbers its own from 1."""
    return (
        _shares_relative_context(graph)
        or _repeats_stated_id(graph)
        or any(
            len(node.distinct(predicate)) > 1
            for node in graph.nodes.values()
            for predicate in (ns.TEXT, ns.CORPUS)
            if predicate in node.layout.present
        )
    )


def _repeats_stated_id(graph: Graph) -> bool:
    """Whether two contexts with minted IRIs have the same id in the same corpus."""
    contexts = (node for node in graph.nodes.values() if ns.DOCUMENT_ID in node.layout.present)
    ids = [(node[ns.CORPUS], node[ns.DOCUMENT_ID]) for node in contexts]
    return len(set(ids)) < len(ids)


def _shares_relative_context(graph: Graph) -> bool:
    """Whether two files have mentions in a context such as `<1>`, which is an id and no address."""
    file_of: dict[str, int] = {}
    for node in graph.nodes.values():
        is_relative = any(term.startswith(f"<{ns.DOCUMENTS}") for term in node[ns.CONTEXT])
        if not is_relative or node.layout.present.isdisjoint((ns.LINK, ns.UNIT)):
            continue
        for predicate, context, ordinal in node.list_statements():
            if predicate == ns.CONTEXT:
                file = graph.find_file_number(ordinal)
                if file_of.setdefault(context, file) != file:
                    return True
    return False


def _read_plain_file(file: SetFile, corpus: Corpus, reading: Reading) -> list[Document]:
    source, format = file
    assert format.read
    builder = Builder(corpus, str(source.path), get_stem(source.path), reading)
    with track_step(f"Reading {source.path.name}"):
        format.read(source, builder)
    documents = builder.finish()
    source.forget_text()
    return documents


def _join_files(by_file: list[list[Document]]) -> list[Document]:
    """A document is known by its corpus and its id, so only those that share both become one.

    A file with no annotations at all is the exception. It lends its texts to the others, by id.
    """
    by_file = [documents for documents in by_file if documents]
    if len(by_file) == 1:
        return by_file[0]
    joined: dict[tuple[str | None, str], Document] = {}
    lenders: list[Document] = []
    for documents in by_file:
        if not any(d.annotations or d.quotes or d.is_retyped for d in documents):
            lenders += documents
            continue
        for document in documents:
            _add_document(joined, document)
    by_id = group_documents(list(joined.values()), lambda document: document.id)
    for lender in lenders:
        borrowers = [document for document in by_id.get(lender.id, ()) if document.text is None]
        if lender.text is not None and len(borrowers) == 1:
            _absorb(borrowers[0], lender)
        else:
            _add_document(joined, lender)
    return list(joined.values())


def _add_document(joined: dict[tuple[str | None, str], Document], document: Document) -> None:
    first = joined.setdefault((document.corpus, document.id), document)
    if first is not document:
        _absorb(first, document)


def _absorb(first: Document, second: Document) -> None:
    for what, one, other in (
        ("text", first.text, second.text),
        ("evaluation span", first.evaluation_span, second.evaluation_span),
    ):
        if None not in (one, other) and one != other:
            raise InputError(
                Place(second.file or second.iri, second.line),
                f"{first.file} gives document {second.id} of {second.corpus} another {what}. "
                "If they are two documents, give them different ids or corpora.",
            )
    first.text = first.text or second.text
    first.language = first.language or second.language
    first.evaluation_span = first.evaluation_span or second.evaluation_span
    first.annotations += second.annotations
    first.segments += second.segments
    first.statements += second.statements
    first.unplaced += second.unplaced
    first.quotes += second.quotes
