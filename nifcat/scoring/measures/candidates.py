"""Candidate recall: whether a system had the right entity among those that it chose from."""

from dataclasses import replace

from nifcat.corpus.model import Annotation, Corpus
from nifcat.scoring.measure import Measure
from nifcat.scoring.sides import Side


class Candidates(Measure):
    name = "candidates"
    description = "any of its links or candidates is right, so only recall means anything"
    gives_only_recall = True

    def prepare(self, corpus: Corpus, is_gold: bool) -> Corpus:
        if is_gold:
            return corpus
        documents = [
            replace(document, annotations=_add_candidates(document.annotations))
            for document in corpus.documents
        ]
        return replace(corpus, documents=documents)

    def select(self, system: Side, top: int) -> list[Annotation]:
        return system.annotations


def _add_candidates(annotations: list[Annotation]) -> list[Annotation]:
    return annotations + [
        Annotation(a.begin, a.end, candidate, confidence=a.confidence, line=a.line)
        for a in annotations
        for candidate in a.candidates
        if candidate != a.link
    ]
