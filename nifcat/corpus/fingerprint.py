"""A digest of what a set says, whatever its format and order."""

from nifcat.corpus.model import Corpus
from nifcat.runtime.digests import digest


def compute_fingerprint(corpus: Corpus) -> str:
    """It covers all that scoring reads: texts, spans, entities, categories and degrees."""
    entities = corpus.entities()
    kinds = {a.categories for document in corpus.documents for a in document.annotations}
    categories = {kind: digest(" ".join(sorted(kind))) for kind in kinds}
    documents = []
    for document in corpus.documents:
        lines = sorted(
            f"{a.begin} {a.end} {entities[a.link]} {categories[a.categories]} {a.degree}"
            for a in document.annotations
        )
        whole = document.evaluation_span in (None, (0, len(document.text or "")))
        lines.append("" if whole else str(document.evaluation_span))
        lines.append(document.iri if document.text is None else document.text)
        documents.append(digest("\n".join(lines), 16))
    return digest("".join(sorted(documents)))
