"""Finding the same documents in two sets, even where their ids or their texts differ a little."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import chain

from nifcat.corpus import matching
from nifcat.corpus.carrying import (
    Letters,
    Overlap,
    Twin,
    carry_spans,
    match_but_for_masks,
    move_spans,
)
from nifcat.corpus.contradictions import contrast_texts, find_contradiction
from nifcat.corpus.matching import Match, group_documents
from nifcat.corpus.minting import are_named_apart
from nifcat.corpus.model import Corpus, Document
from nifcat.corpus.recutting import find_overlaps
from nifcat.corpus.words import Span, recount_from_utf16
from nifcat.runtime.errors import MismatchError
from nifcat.runtime.feedback import notify, pluralize

TOKEN_PROTOCOL = "hipe"
"""Documents with this protocol were read from token files."""


def pair_documents(reference: Corpus, other: Corpus, keep_going: bool = False) -> list[Twin]:
    """What the documents of `other` say about those of `reference`.

    Documents pair by corpus and id, else by an id that is unique on both sides, else by text.
    Raises a `MismatchError` where that is ambiguous, or where paired texts really differ. With
    `keep_going`, a span beyond the end of the reference's text is unplaced, and no difference.
    """
    return _Pairing(reference, other, keep_going).run()


def pair_if_possible(reference: Corpus, other: Corpus) -> list[Twin]:
    """As `pair_documents`, for sets that need have nothing to do with each other."""
    try:
        return pair_documents(reference, other)
    except MismatchError:
        return []


def join_twins(twins: Iterable[Twin]) -> dict[str, Document]:
    """One document for each reference that has a twin, by the reference's IRI."""
    by_reference: dict[str, list[Document]] = {}
    for twin in twins:
        by_reference.setdefault(twin.reference.iri, []).append(twin.carried)
    return {iri: _join_pieces(pieces) for iri, pieces in by_reference.items()}


def _join_pieces(pieces: list[Document]) -> Document:
    if len(pieces) == 1:
        return pieces[0]
    return replace(
        pieces[0],
        annotations=[annotation for piece in pieces for annotation in piece.annotations],
        segments=[segment for piece in pieces for segment in piece.segments],
        unplaced=sum(piece.unplaced for piece in pieces),
    )


class _Pairing:
    def __init__(self, reference: Corpus, other: Corpus, keep_going: bool) -> None:
        self._keep_going = keep_going
        self._reference = reference
        self._other = other
        self._twins: list[Twin] = []
        self._free_references = {document.iri: document for document in reference.documents}
        self._free_sources = {document.iri: document for document in other.documents}
        self._conflicts: dict[str, Match] = {}
        """By the source's IRI, each match whose ids agree while its texts do not."""
        self._letters: dict[int, Letters] = {}
        everything = chain(reference.documents, other.documents)
        self._from_tokens = any(document.protocol == TOKEN_PROTOCOL for document in everything)

    def run(self) -> list[Twin]:
        references, sources = self._reference.documents, self._other.documents
        if sources and all(d.text is None and matching.lacks_id(d) for d in sources):
            self._pair_bare_lines()
        else:
            self._try(matching.match_by_corpus_and_id(references, sources))
            if self._is_unfinished():
                self._try(matching.match_by_unique_id(references, sources))
            if self._is_unfinished():
                self._try(matching.match_by_minted_iri(*self._list_free()))
            if self._is_unfinished():
                self._pair_by_texts()
        self._refuse_conflicts()
        self._refuse_ambiguous_ids()
        return self._twins

    def _is_unfinished(self) -> bool:
        return bool(self._free_references and self._free_sources)

    def _list_free(self) -> tuple[list[Document], list[Document]]:
        return list(self._free_references.values()), list(self._free_sources.values())

    def _split_by_corpus(self) -> list[tuple[list[Document], list[Document]]]:
        """The free documents of each corpus that both sides name alike, and then all others."""
        references, sources = self._list_free()
        shared = {d.corpus for d in self._reference.documents} & {d.corpus for d in sources}

        def choose_group(document: Document) -> str | None:
            return document.corpus if document.corpus in shared else None

        reference_groups = group_documents(references, choose_group)
        return [
            (reference_groups.get(corpus, []), documents)
            for corpus, documents in group_documents(sources, choose_group).items()
        ]

    def _get_letters(self, document: Document) -> Letters:
        if id(document) not in self._letters:
            self._letters[id(document)] = Letters(document, self._from_tokens)
        return self._letters[id(document)]

    def _try(self, matches: Iterable[Match]) -> None:
        for match in matches:
            reference, source = match
            if reference.iri in self._free_references and source.iri in self._free_sources:
                if twins := self._make_twins(reference, source):
                    self._accept(twins)
                else:
                    self._conflicts.setdefault(source.iri, match)

    def _accept(self, twins: list[Twin]) -> None:
        self._twins += twins
        for twin in twins:
            self._free_references.pop(twin.reference.iri, None)
            self._free_sources.pop(twin.source.iri, None)

    def _make_twins(self, reference: Document, source: Document) -> list[Twin]:
        """The twin of two documents, or none if they cannot be the same."""
        if reference.text is None or source.text is None:
            return _pair_without_text(reference, source)
        if match_but_for_masks(reference.text.rstrip(), source.text.rstrip()):
            return [Twin.with_equal_offsets(reference, source)]
        ours, theirs = self._get_letters(reference), self._get_letters(source)
        if match_but_for_masks(ours.string, theirs.string):
            return carry_spans(theirs, [Overlap(ours, 0)])
        return []

    def _pair_bare_lines(self) -> None:
        """Lines with neither id nor text have only their order to go by."""
        gold, system = self._reference.name, self._other.name
        for references, sources in self._split_by_corpus():
            lines = f"{system} has {pluralize(len(sources), 'line')} with neither id nor text"
            if any(document.line is None for document in references):
                raise MismatchError(f"{lines}, and {gold} has no line order. Add ids or texts.")
            if references and len(references) != len(sources):
                raise MismatchError(
                    f"{lines}, and {gold} has {len(references)}. Give it one line for each "
                    "document, even for those with no mention."
                )
            self._try(matching.match_by_line(references, sources))
        notify(f"The lines of {system} have neither id nor text, so they were paired by order.")

    def _pair_by_texts(self) -> None:
        self._try(matching.match_by_text(*self._list_free(), lambda d: self._get_letters(d).string))
        for references, sources in self._split_by_corpus():
            if all(map(matching.lacks_id, sources)):
                lines = matching.match_by_line(references, sources)
                self._try(match for match in lines if self._make_twins(*match))
        for references, sources in self._split_by_corpus():
            self._pair_recut(references, sources)

    def _pair_recut(self, references: list[Document], sources: list[Document]) -> None:
        found = find_overlaps(
            [self._get_letters(document) for document in references if document.text],
            [self._get_letters(document) for document in sources if document.text],
        )
        users = group_documents(
            [overlap.reference.document for overlaps in found.values() for overlap in overlaps],
            lambda document: document.iri,
        )
        for source, overlaps in found.items():
            conflict = self._conflicts.get(source.document.iri)
            namesake = conflict.reference if conflict else None
            # A lone piece under the id of the whole is a text that lost its start or its end.
            is_truncated = (
                len(overlaps) == 1
                and overlaps[0].reference.document is namesake
                and len(users[namesake.iri]) == 1
            )
            if not is_truncated:
                self._accept(carry_spans(source, overlaps))

    def _refuse_conflicts(self) -> None:
        paired_corpora = {twin.source.corpus for twin in self._twins}
        pairs_by_name = any(twin.source.corpus == twin.reference.corpus for twin in self._twins)
        for iri, (reference, source) in self._conflicts.items():
            # A further benchmark among a system's files may reuse the ids of one that it lacks.
            is_unrelated = (
                pairs_by_name
                and source.corpus != reference.corpus
                and source.corpus not in paired_corpora
            )
            if iri not in self._free_sources or is_unrelated:
                continue
            is_free = reference.iri in self._free_references
            if self._keep_going and is_free and (twins := _pair_within_text(reference, source)):
                self._accept(twins)
            else:
                raise MismatchError(
                    f"document {reference.iri} has different text or offsets in "
                    f"{self._reference.name} and {self._other.name}: "
                    f"{self._describe_difference(reference, source)}. Make both from the same "
                    "text, and count code points with exclusive ends. If a language model counted "
                    "the offsets, leave them out."
                )

    def _describe_difference(self, reference: Document, source: Document) -> str | None:
        if reference.text is None or source.text is None:
            return find_contradiction(reference, source)
        return contrast_texts(self._get_letters(reference), self._get_letters(source))

    def _refuse_ambiguous_ids(self) -> None:
        """With no text to compare, an id that fits several documents could be any of them."""
        references, sources = self._list_free()
        references_by_id = group_documents(references, lambda document: document.id)
        for source in sources:
            namesakes = references_by_id.get(source.id, [])
            has_no_text = any(document.text is None for document in (source, *namesakes))
            if namesakes and has_no_text and source.iri not in self._conflicts:
                users = _list_users(source.id, self._reference.documents, self._other.documents)
                raise matching.explain_ambiguity(source, users, "id")


def _list_users(
    document_id: str, references: Sequence[Document], sources: Sequence[Document]
) -> list[Document]:
    """The documents with this id, on the side that has more of them."""
    sides = ([d for d in side if d.id == document_id] for side in (references, sources))
    return max(sides, key=len)


def _pair_without_text(reference: Document, source: Document) -> list[Twin]:
    if are_named_apart(reference, source):
        return []
    if reference.text and not any(annotation.anchor for annotation in source.annotations):
        spans = [(annotation.begin, annotation.end) for annotation in source.annotations]
        if recounted := recount_from_utf16(reference.text, spans):
            moves = dict(zip(spans, recounted, strict=True))
            return move_spans(source, [reference], lambda begin, end: (0, moves.get((begin, end))))
    if find_contradiction(reference, source):
        return []
    return [Twin.with_equal_offsets(reference, source)]


def _pair_within_text(reference: Document, source: Document) -> list[Twin]:
    """The twin of a source with no text, if its only fault is spans beyond the end of the text."""
    if reference.text is None or source.text is not None:
        return []
    length = len(reference.text)
    inside = [annotation for annotation in source.annotations if annotation.end <= length]
    if find_contradiction(reference, replace(source, annotations=inside)):
        return []

    def locate(begin: int, end: int) -> tuple[int, Span | None]:
        return 0, (begin, end) if end <= length else None

    return move_spans(source, [reference], locate)
