"""A digest of what a set says, whatever its format and order."""

from hashlib import blake2b

from nifcat.corpus.links import entity
from nifcat.corpus.model import Corpus


def fingerprint(corpus: Corpus) -> str:
    """It covers all that scoring reads: spans, entities, categories and degrees."""
    links = {a.link for document in corpus.documents for a in document.annotations}
    entities = {link: entity(corpus.followed(link)) for link in links}
    kinds = {a.categories for document in corpus.documents for a in document.annotations}
    categories = {kind: digest(" ".join(sorted(kind)).encode()) for kind in kinds}
    documents = []
    for document in corpus.documents:
        lines = sorted(
            f"{a.begin} {a.end} {entities[a.link]} {categories[a.categories]} {a.degree}"
            for a in document.annotations
        )
        whole = document.evaluation_span in (None, (0, len(document.text or "")))
        lines.append("" if whole else str(document.evaluation_span))
        documents.append(blake2b("\n".join(lines).encode(), digest_size=16).digest())
    return digest(b"".join(sorted(documents)))


def digest(content: bytes) -> str:
    return blake2b(content, digest_size=4).hexdigest()
