"""The smallest pieces of a gold standard that are counted apart. All other figures are sums."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from nifcat.corpus.model import Document
from nifcat.corpus.passages import find_sentence_starts
from nifcat.formats.nif.keys import NameSpan, name_spans
from nifcat.scoring.comparison import Comparison

FEWEST_DOCUMENTS = 20
"""With fewer, resampling documents gives intervals that are too narrow, so sentences are used."""


class Unit(NamedTuple):
    corpus: str
    protocol: str
    document: str | None = None
    """Its IRI. None where no setting needs documents, so that the corpus is counted as a whole."""
    sentence: int = 0


class Units:
    """Cuts the documents as finely as the settings need, and puts each span's unit in its key."""

    def __init__(self, comparison: Comparison) -> None:
        self._gold_name = comparison.gold.name
        self._numbers: dict[Unit, int] = {}
        settings = comparison.settings
        self._by_document = settings.macro or settings.intervals or settings.by == "document"
        self._sentence_starts: dict[str, list[int]] = {}
        if settings.intervals and comparison.measure.has_spans and not settings.macro:
            for document in self._list_in_small_groups(
                comparison.documents, settings.by == "corpus"
            ):
                self._sentence_starts[document.iri] = find_sentence_starts(document)
        # A unit that holds no link still counts, as an empty one.
        for document in comparison.documents:
            self.number_units(document)

    def _list_in_small_groups(
        self, documents: Sequence[Document], by_corpus: bool
    ) -> list[Document]:
        sizes = Counter(document.corpus if by_corpus else None for document in documents)
        return [d for d in documents if sizes[d.corpus if by_corpus else None] < FEWEST_DOCUMENTS]

    @property
    def by_key(self) -> dict[str, Unit]:
        return {str(number): unit for unit, number in self._numbers.items()}

    def number_units(self, document: Document) -> list[int]:
        """The number of the document's unit, or of each of its sentences."""
        corpus = document.corpus or self._gold_name
        iri = document.iri if self._by_document else None
        sentences = range(len(self._sentence_starts.get(document.iri, ())) + 1)
        units = (Unit(corpus, document.protocol, iri, sentence) for sentence in sentences)
        return [self._numbers.setdefault(unit, len(self._numbers)) for unit in units]

    def name_spans(self, document: Document, document_number: int) -> NameSpan:
        """A key starts with the unit, as a dump's does with the document. Queries group by it."""
        numbers = self.number_units(document)
        if len(numbers) == 1:
            return name_spans(f"{numbers[0]} {document_number}")
        starts = self._sentence_starts[document.iri]

        def name_span(begin: int, end: int) -> str:
            # An unmatched or unplaced span lies mirrored below zero.
            sentence = bisect_right(starts, max(begin, ~begin))
            return f"{numbers[sentence]} {document_number} {begin} {end}"

        return name_span
