"""The ways to guess which document of one set is which of another, from surest to least sure."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterator, Sequence
from typing import NamedTuple, TypeVar

from nifcat.corpus.minting import name_after_text
from nifcat.corpus.model import Document
from nifcat.corpus.naming import BY_LINE, has_plain_id
from nifcat.rdf.terms import get_local_name
from nifcat.runtime.errors import MismatchError

Key = TypeVar("Key", bound=Hashable)


class Match(NamedTuple):
    reference: Document
    source: Document


def group_documents(
    documents: Sequence[Document], key: Callable[[Document], Key]
) -> dict[Key, list[Document]]:
    groups = defaultdict(list)
    for document in documents:
        groups[key(document)].append(document)
    return dict(groups)


def match_by_corpus_and_id(
    references: Sequence[Document], sources: Sequence[Document]
) -> Iterator[Match]:
    by_name = {(reference.corpus, reference.id): reference for reference in references}
    for source in sources:
        if reference := by_name.get((source.corpus, source.id)):
            yield Match(reference, source)


def match_by_unique_id(
    references: Sequence[Document], sources: Sequence[Document]
) -> Iterator[Match]:
    by_id = group_documents(references, lambda document: document.id)
    uses = Counter(source.id for source in sources)
    for source in sources:
        candidates = by_id.get(source.id, [])
        if len(candidates) == uses[source.id] == 1:
            yield Match(candidates[0], source)


def match_by_minted_iri(
    references: Sequence[Document], sources: Sequence[Document]
) -> Iterator[Match]:
    """Documents that a system calls by the IRI that it found in a dump of the gold standard."""
    if not (addressed := [source for source in sources if not has_plain_id(source.iri)]):
        return
    by_name = {
        get_local_name(reference.minted_iri or name_after_text(reference)): reference
        for reference in references
        if has_plain_id(reference.iri)
    }
    for source in addressed:
        if reference := by_name.get(get_local_name(source.iri)):
            yield Match(reference, source)


def match_by_text(
    references: Sequence[Document],
    sources: Sequence[Document],
    reduce_text: Callable[[Document], str],
) -> Iterator[Match]:
    """Documents with the same text. Copies of a text within one corpus pair up in order."""
    by_text = group_documents([d for d in references if d.text is not None], reduce_text)
    for source in sources:
        same_text = by_text.get(reduce_text(source)) if source.text is not None else None
        if not same_text:
            continue
        candidates = [d for d in same_text if d.corpus == source.corpus] or same_text
        candidates = [d for d in candidates if d.id == source.id] or candidates
        if len({candidate.corpus for candidate in candidates}) > 1:
            raise explain_ambiguity(source, candidates, "text")
        chosen = candidates[0]
        same_text[:] = [d for d in same_text if d is not chosen]
        yield Match(chosen, source)


def lacks_id(document: Document) -> bool:
    return document.id.startswith(BY_LINE)


def match_by_line(references: Sequence[Document], sources: Sequence[Document]) -> Iterator[Match]:
    """Lines that have no id, where the other file has just as many lines."""
    if len(references) == len(sources) and all(d.line is not None for d in references):
        in_order = sorted(sources, key=lambda d: (d.corpus or "", len(d.id), d.id))
        yield from map(Match, references, in_order)


def explain_ambiguity(source: Document, candidates: Sequence[Document], what: str) -> MismatchError:
    corpora = sorted({str(candidate.corpus) for candidate in candidates})
    return MismatchError(
        f"cannot tell which document is meant by {source.id} of {source.corpus}, as that {what} is "
        f"used in {' and in '.join(corpora)}. Give each file the name of its corpus, or state the "
        "corpus of each document."
    )
