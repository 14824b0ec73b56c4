"""Ways to cut an evaluation into parts, to report on or to resample."""

from bisect import bisect_right
from collections.abc import Sequence

from nifcat.corpus.model import Corpus, Document
from nifcat.corpus.passages import find_sentence_starts
from nifcat.formats.builder import iri_to_name
from nifcat.rdf import namespaces as ns
from nifcat.rdf.terms import get_local_name, read_value
from nifcat.scoring.measures import Link
from nifcat.scoring.settings import Settings

FEWEST_DOCUMENTS = 20
"""With fewer, resampling documents gives intervals that are too narrow."""
_TYPING = (ns.expand_term("fel:entityType"), ns.TYPE)


def resampling_unit(gold: Corpus, settings: Settings) -> str:
    needs_documents = settings.macro or settings.measure == "entities"
    return "document" if needs_documents or len(gold.documents) >= FEWEST_DOCUMENTS else "sentence"


class Slices:
    """Numbers the parts, and tells the parts of a link. `by` is a `Settings.by`, or `sentence`."""

    def __init__(self, gold: Corpus, by: str) -> None:
        self.by = by
        self.numbers: dict[str, int] = {}
        self._gold = gold
        self._starts = (
            {d.iri: find_sentence_starts(d) for d in gold.documents} if by == "sentence" else {}
        )
        # A part that holds no link still counts, as an empty one.
        for document in gold.documents if self.has_predictions else ():
            for index in range(len(self._starts.get(document.iri, ())) + 1):
                self.numbers.setdefault(self._place(document, index), len(self.numbers))

    @property
    def has_predictions(self) -> bool:
        """Whether a link off the gold spans belongs to a part, as `EndToEnd` needs."""
        return self.by in ("corpus", "document", "sentence")

    def __call__(self, document: Document, link: Link) -> Sequence[int]:
        if self.has_predictions:
            sentence = bisect_right(
                self._starts.get(document.iri, ()), max(link.begin, ~link.begin)
            )
            return [self.numbers[self._place(document, sentence)]]
        annotation = link.annotation
        if self.by == "combination":
            labels = [", ".join(map(self._gold.vocabulary.label, annotation.categories))]
        else:
            about = self._gold.descriptions.get(f"<{annotation.link}>", ())
            types = annotation.types or [read_value(v) for p, v in about if p in _TYPING]
            labels = sorted(set(map(get_local_name, types)))
        return [
            self.numbers.setdefault(label or "(none)", len(self.numbers))
            for label in labels or [""]
        ]

    def _place(self, document: Document, sentence: int) -> str:
        if self.by == "corpus":
            return document.corpus or self._gold.name
        name = (
            iri_to_name(document.iri, ns.DOCUMENTS)
            if document.iri.startswith(ns.DOCUMENTS)
            else document.iri
        )
        return f"{name} {sentence}" if self.by == "sentence" else name
