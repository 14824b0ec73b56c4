"""A digest of what a set says, whatever its format and order."""

from nifcat.corpus.model import Annotation, Corpus, Document
from nifcat.corpus.protocols import DEFAULT_PROTOCOL
from nifcat.runtime.digests import digest


def compute_fingerprint(corpus: Corpus) -> str:
    """It covers all that scoring reads of a gold standard.

    What a set does not use adds nothing, so its fingerprint stays the same in later releases.
    """
    entities = corpus.own_entities()
    kinds = {annotation.categories for annotation in corpus.annotations()}
    categories = {kind: digest(" ".join(sorted(kind))) for kind in kinds}
    documents = []
    for document in corpus.documents:
        lines = sorted(
            f"{a.begin} {a.end} {entities[a.link]} {categories[a.categories]} {a.degree}"
            + (_describe_role(a, entities) if a.optional or a.part_of or a.metonymic else "")
            for a in document.annotations
        )
        documents.append(digest("\n".join(lines + _describe_document(document)), 16))
    return digest("".join(sorted(documents)))


def _describe_role(annotation: Annotation, entities: dict[str, str]) -> str:
    parents = sorted((p.begin, p.end, entities.get(p.link, "")) for p in annotation.part_of)
    return f" {annotation.optional} {annotation.metonymic} {parents}"


def _describe_document(document: Document) -> list[str]:
    is_whole = document.evaluation_span in (None, (0, len(document.text or "")))
    lines = ["" if is_whole else str(document.evaluation_span)]
    lines.append(document.iri if document.text is None else document.text)
    if document.protocol != DEFAULT_PROTOCOL or document.unplaced:
        lines.append(f"{document.protocol} {document.unplaced}")
    return lines
