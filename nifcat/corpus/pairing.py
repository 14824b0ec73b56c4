"""Finding the same document in two sets."""

from collections import Counter, defaultdict, deque
from collections.abc import Sequence

from nifcat.corpus.model import BY_LINE, Annotation, Corpus, Document, Segment
from nifcat.runtime.errors import MismatchError, Place, SettingError
from nifcat.runtime.feedback import notify


def pair(reference: Corpus, other: Corpus) -> dict[str, Document]:
    """The documents of `other` that `reference` has too, under the reference's IRIs.

    Documents pair up by IRI, else by identical text. Lines with neither id nor text go by order.
    """
    if other.documents and all(
        d.text is None and d.iri.startswith(BY_LINE) for d in other.documents
    ):
        return _by_order(reference, other)
    by_iri = {document.iri: document for document in reference.documents}
    pairs: dict[str, Document] = {}
    unpaired = []
    for document in other.documents:
        twin = by_iri.get(document.iri)
        if twin and _difference(twin, document) is None:
            pairs[twin.iri] = document
        else:
            unpaired.append(document)
    if not unpaired:
        return pairs

    by_text: dict[str | None, deque[Document]] = defaultdict(deque)
    for twin in reference.documents:
        if twin.iri not in pairs and twin.text is not None:
            by_text[twin.text].append(twin)
    for document in unpaired:
        if by_text.get(document.text):
            pairs[by_text[document.text].popleft().iri] = document
        elif twin := by_iri.get(document.iri):
            raise _mismatch(twin, reference, other, _difference(twin, document) or "")
    return pairs


def _by_order(reference: Corpus, other: Corpus) -> dict[str, Document]:
    lines = f"{other.name} has {len(other.documents)} lines with neither id nor text"
    if any(document.line is None for document in reference.documents):
        raise MismatchError(f"{lines}, and {reference.name} has no line order. Add ids or texts.")
    if len(other.documents) != len(reference.documents):
        raise MismatchError(
            f"{lines}, and {reference.name} has {len(reference.documents)}. Give it one line for "
            "each document, even for those with no mention."
        )
    notify(f"{lines}, so they were paired with those of {reference.name} by order.")
    in_order = sorted(other.documents, key=lambda d: (d.file, d.line, len(d.iri), d.iri))
    for twin, document in zip(reference.documents, in_order, strict=True):
        if difference := _difference(twin, document):
            raise _mismatch(twin, reference, other, difference)
    return {twin.iri: d for twin, d in zip(reference.documents, in_order, strict=True)}


def _mismatch(twin: Document, reference: Corpus, other: Corpus, difference: str) -> MismatchError:
    return MismatchError(
        f"document {twin.iri} has different text or offsets in {reference.name} and {other.name}: "
        f"{difference}. Make both from the same text, and count code points with exclusive ends."
    )


def twins(reference: Corpus, other: Corpus) -> dict[str, str]:
    """The reference's IRI for each document of `other`, or none if the two are not comparable."""
    try:
        return {document.iri: iri for iri, document in pair(reference, other).items()}
    except MismatchError:
        return {}


def check_names(names: Sequence[str]) -> None:
    if not names:
        raise SettingError("give at least one set.")
    name, uses = Counter(names).most_common(1)[0]
    if uses > 1:
        raise SettingError(f"two sets are called {name}. Name them apart with NAME=PATH.")


def _difference(first: Document, second: Document) -> str | None:
    if first.text is not None and second.text is not None:
        return None if first.text == second.text else _contrast(first.text, second.text, 0)
    # A set without its text may still quote sentences and mentions from it.
    text, quoting = (first.text, second) if first.text is not None else (second.text, first)
    if text is not None:
        spans: list[Segment | Annotation] = [*quoting.segments, *quoting.annotations]
        for span in spans:
            found = text[span.begin : span.end]
            if span.end > len(text) and isinstance(span, Annotation):
                problem = f"the span {span.begin} to {span.end} is outside a text of {len(text)}"
            elif span.anchor is not None and span.anchor.strip() != found.strip():
                one, other = (found, span.anchor) if quoting is second else (span.anchor, found)
                problem = _contrast(one, other, span.begin)
            else:
                continue
            line = span.line if isinstance(span, Annotation) else None
            return f"{problem} ({Place(quoting.file, line)})" if quoting.file else problem
    return None


def _contrast(first: str, second: str, origin: int) -> str:
    at = next(i for i in range(len(first) + 1) if first[i : i + 1] != second[i : i + 1])
    return f"at offset {origin + at}, {first[at : at + 20]!r} against {second[at : at + 20]!r}"
