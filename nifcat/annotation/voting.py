"""Deciding the categories of a merged annotation from those that each set gave it."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from nifcat.corpus.model import Annotation
from nifcat.corpus.vocabulary import Vocabulary
from nifcat.validation.fixes import OVERLAP


class Ballot(NamedTuple):
    """One entity on one span, as each set that has it annotated it."""

    votes: Sequence[Annotation]
    degree: float
    """The share of the sets with this document that marked this span, whatever its link."""


class Decision(NamedTuple):
    annotation: Annotation
    ties: list[list[str]]
    """For each dimension with no clear winner, the names of the categories that were level."""


def decide_ballot(ballot: Ballot, vocabulary: Vocabulary) -> Decision:
    """The merged annotation. It has no overlap category, since that depends on the other spans."""
    votes = ballot.votes
    merged = replace(
        votes[0],
        categories=(),
        suggested=(),
        confidence=None,
        rank=None,
        optional=all(vote.optional for vote in votes),
        part_of=votes[0].part_of if all(vote.part_of for vote in votes) else (),
        degree=ballot.degree,
        types=tuple(sorted({entity_type for vote in votes for entity_type in vote.types})),
    )
    ties = []
    for dimension in vocabulary.dimensions:
        if dimension.iri == OVERLAP:
            continue
        counts = _count_votes(votes, dimension.iri, vocabulary)
        if not counts:
            continue
        most = max(counts.values())
        leaders = [c.iri for c in dimension.categories if counts[c.iri] == most]
        winner = leaders[0]
        if len(leaders) > 1:
            ties.append([vocabulary.name(category) for category in leaders])
            merged.suggest(winner, round(most / counts.total(), 3), vocabulary)
        elif (confidence := _find_confidence(votes, winner)) is not None:
            merged.suggest(winner, confidence, vocabulary)
        else:
            merged.categories = vocabulary.most_specific([*merged.categories, winner])
    return Decision(merged, ties)


def list_confirmed(annotation: Annotation, dimension: str, vocabulary: Vocabulary) -> list[str]:
    """The annotation's categories in a dimension, except those that are only suggestions."""
    suggested = dict(annotation.suggested)
    return [c for c in vocabulary.within(annotation.categories, dimension) if c not in suggested]


def _count_votes(
    votes: Sequence[Annotation], dimension: str, vocabulary: Vocabulary
) -> Counter[str]:
    """Count the categories that people gave. Suggestions count only where no person gave one."""
    confirmed = Counter(c for vote in votes for c in list_confirmed(vote, dimension, vocabulary))
    if confirmed:
        return confirmed
    return Counter(c for vote in votes for c in vocabulary.within(vote.categories, dimension))


def _find_confidence(votes: Sequence[Annotation], category: str) -> float | None:
    """The highest confidence with which a category was suggested, or None if a person gave it."""
    confidences = []
    for vote in votes:
        if category in vote.categories:
            suggested = dict(vote.suggested)
            if category not in suggested:
                return None
            confidences.append(suggested[category])
    return max(confidences)
