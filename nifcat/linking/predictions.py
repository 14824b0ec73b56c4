"""Turning the links that a linker found into an annotation set, with its provenance."""

from collections.abc import Mapping, Sequence

from nifcat.corpus.model import Annotation, Corpus, Document, Quote
from nifcat.linking.linker import Linker
from nifcat.linking.service import FoundLink, Passage
from nifcat.linking.splitting import SplitDocument
from nifcat.rdf import namespaces as ns
from nifcat.rdf.terms import Statement, format_literal

_RUN = "_:linking"


def build_predictions(
    source: Corpus,
    documents: Sequence[SplitDocument],
    links: Mapping[Passage, list[FoundLink]],
    linker: Linker,
) -> Corpus:
    """Make a set with the texts of `source`, and with the linker's annotations alone."""
    corpus = Corpus(linker.name, vocabulary=source.vocabulary, files=source.files)
    corpus.has_predictions = True
    for split in documents:
        document = _annotate(split, links, linker.threshold)
        document.merge_duplicates(corpus.vocabulary)
        corpus.documents.append(document)
    languages = {placed.passage.language for split in documents for placed in split.passages}
    corpus.descriptions = {
        f"<{corpus.iri}>": ((ns.expand_term("prov:wasGeneratedBy"), _RUN),),
        _RUN: _describe_run(linker, languages),
    }
    return corpus


def _annotate(
    split: SplitDocument, links: Mapping[Passage, list[FoundLink]], threshold: float | None
) -> Document:
    original = split.document
    document = Document(
        iri=original.iri,
        minted_iri=original.minted_iri,
        text=original.text,
        language=original.language,
        corpus=original.corpus,
    )
    for passage, offset in split.passages:
        for found in (f for f in links[passage] if _is_wanted(f, passage, threshold)):
            annotation = Annotation(
                begin=offset + found.begin,
                end=offset + found.end,
                link=found.link,
                confidence=found.confidence,
                types=found.types,
            )
            if found.is_placed:
                document.annotations.append(annotation)
            else:
                document.add_unplaced(Quote(found.anchor or "", (annotation,)))
    return document


def _is_wanted(found: FoundLink, passage: Passage, threshold: float | None) -> bool:
    if passage.spans is not None and (found.begin, found.end) not in passage.spans:
        return False
    return threshold is None or found.confidence is None or found.confidence >= threshold


def _describe_run(linker: Linker, languages: set[str]) -> tuple[Statement, ...]:
    statements = [
        (ns.TYPE, ns.expand_term("prov:Activity")),
        (ns.LABEL, format_literal(f"Linking by {linker.name}")),
    ]
    if linker.service:
        statements.append((ns.expand_term("prov:atLocation"), format_literal(linker.address)))
    settings = {
        "language": ",".join(sorted(languages)),
        "unit": "sentence" if linker.sentences else "document",
        "longest": linker.longest,
        "threshold": linker.threshold,
        "given-spans": linker.given_spans or None,
    }
    for name, value in [*settings.items(), *linker.all_parameters.items()]:
        if value is not None:
            statements.append((ns.expand_term("nifcat:setting"), format_literal(f"{name}={value}")))
    return tuple(statements)
