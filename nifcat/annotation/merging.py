"""Joining several people's annotations of the same documents."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import combinations
from typing import NamedTuple, Unpack

from nifcat.corpus.links import normalize_link
from nifcat.corpus.model import Annotation, Corpus, Document
from nifcat.corpus.pairing import check_names, pair
from nifcat.corpus.vocabulary import Vocabulary
from nifcat.formats.policy import ReadOptions
from nifcat.formats.reading import SetLike, read_all
from nifcat.runtime.errors import MismatchError, SettingError
from nifcat.runtime.feedback import silence_notices
from nifcat.scoring.evaluation import evaluate
from nifcat.scoring.scores import ALL, ratio
from nifcat.validation.fixes import OVERLAP, overlaps

Versions = dict[str, Document]
"""One document as each set has it, by the set's name."""
Votes = dict[str, Annotation]
"""One span and entity as each set has it."""


class Agreement(NamedTuple):
    """How far two sets agree, on the documents that both have."""

    first: str
    second: str
    spans: float
    """The F1 of one's spans against the other's."""
    links: float
    """The share of their common spans on which they have an entity in common."""


class Tie(NamedTuple):
    """An annotation on which the sets are split. It gets the first category, as a suggestion."""

    document: str
    begin: int
    end: int
    mention: str | None
    link: str
    categories: list[str]


@dataclass
class Merge:
    """The joined corpus, and how far its sources agreed."""

    corpus: Corpus
    agreements: list[Agreement]
    alphas: dict[str, float | None]
    """Krippendorff's α for each dimension, over the categories that people gave."""
    ties: list[Tie]


def merge(*sets: SetLike, name: str = "merged", **options: Unpack[ReadOptions]) -> Merge:
    """Join sets. A mention's degree is the share of the sets with its document that marked it.

    Different links become alternatives, and categories go by majority.
    """
    if len(sets) < 2:
        raise SettingError("give at least two sets to merge.")
    corpora = read_all(sets, **options)
    check_names([corpus.name for corpus in corpora])
    merged = Corpus(name, vocabulary=corpora[0].vocabulary)
    versions = _align(corpora, merged)
    ballots, ties, categorised = [], [], set()
    for document in merged.documents:
        for degree, votes in _ballots(versions[document.iri], merged):
            ballots.append(votes)
            annotation, tied = _decide(votes, degree, merged.vocabulary)
            document.annotations.append(annotation)
            if any(vote.categories for vote in votes.values()):
                categorised.add(id(annotation))
            place = document.iri, annotation.begin, annotation.end, document.anchor(annotation)
            ties += [Tie(*place, annotation.link, categories) for categories in tied]
    # Spans from different sets nest in new ways, so nobody's overlap categories hold any more.
    for _, a, overlap in overlaps(merged):
        if id(a) in categorised:
            a.categories = merged.vocabulary.most_specific([*a.categories, overlap])
    alphas = {
        d.label: _alpha(ballots, d.iri, merged.vocabulary) for d in merged.vocabulary.dimensions
    }
    return Merge(merged, list(_agreements(corpora, versions)), alphas, ties)


def _align(corpora: Sequence[Corpus], merged: Corpus) -> dict[str, Versions]:
    """Give `merged` every document once, and the sets' other data."""
    versions: dict[str, Versions] = defaultdict(dict)
    for corpus in corpora:
        twins = (
            {id(document): iri for iri, document in pair(merged, corpus).items()}
            if merged.documents
            else {}
        )
        by_iri = {document.iri: document for document in merged.documents}
        for document in corpus.documents:
            iri = twins.get(id(document), document.iri)
            versions[iri][corpus.name] = replace(document, iri=iri)
            if iri in by_iri:
                by_iri[iri].text = by_iri[iri].text or document.text
            else:
                merged.documents.append(replace(document, annotations=[]))
        merged.files += corpus.files
        merged.same_as |= corpus.same_as
        for subject, statements in corpus.descriptions.items():
            if subject != f"<{corpus.iri}>":
                merged.descriptions[subject] = merged.descriptions.get(subject, ()) + statements
    for corpus in corpora:
        if not any(corpus.name in sets and len(sets) > 1 for sets in versions.values()):
            raise MismatchError(f"{corpus.name} shares no document with the other sets.")
    return versions


def _ballots(versions: Versions, merged: Corpus) -> Iterator[tuple[float, Votes]]:
    spans: dict[tuple[int, int], dict[str, Votes]] = defaultdict(lambda: defaultdict(dict))
    for name, document in versions.items():
        for a in document.annotations:
            spans[a.begin, a.end][normalize_link(merged.followed(a.link))].setdefault(name, a)
    for _, entities in sorted(spans.items()):
        marked = {name for votes in entities.values() for name in votes}
        for votes in entities.values():
            yield len(marked) / len(versions), votes


def _decide(
    votes: Votes, degree: float, vocabulary: Vocabulary
) -> tuple[Annotation, list[list[str]]]:
    voters = list(votes.values())
    types = tuple(sorted({name for a in voters for name in a.types}))
    result = replace(
        voters[0], categories=(), suggested=(), confidence=None, degree=degree, types=types
    )
    ties = []
    for dimension in vocabulary.dimensions:
        # A person's word counts before any number of suggestions.
        tally = Counter(c for a in voters for c in _confirmed(a, dimension.iri, vocabulary))
        tally = tally or Counter(
            c for a in voters for c in vocabulary.within(a.categories, dimension.iri)
        )
        if not tally or dimension.iri == OVERLAP:
            continue
        best = [c for c in vocabulary.categories if tally[c] == max(tally.values())]
        # A category that only nifcat ever gave is still a suggestion.
        doubts = [dict(a.suggested).get(best[0]) for a in voters if best[0] in a.categories]
        if len(best) > 1:
            ties.append([vocabulary.name(category) for category in best])
            result.suggest(best[0], round(tally[best[0]] / tally.total(), 3), vocabulary)
        elif None not in doubts:
            result.suggest(best[0], max(filter(None, doubts), default=0), vocabulary)
        else:
            result.categories = vocabulary.most_specific([*result.categories, best[0]])
    return result, ties


def _confirmed(annotation: Annotation, dimension: str, vocabulary: Vocabulary) -> list[str]:
    suggested = dict(annotation.suggested)
    return [c for c in vocabulary.within(annotation.categories, dimension) if c not in suggested]


def _alpha(ballots: Sequence[Votes], dimension: str, vocabulary: Vocabulary) -> float | None:
    from nltk.metrics.agreement import AnnotationTask

    judgements = []
    for item, votes in enumerate(ballots):
        given = [
            (name, item, c)
            for name, a in votes.items()
            for c in _confirmed(a, dimension, vocabulary)[:1]
        ]
        if len(given) > 1:
            judgements += given
    # With one category in use, agreement by chance is total, and α has no value.
    return (
        float(AnnotationTask(judgements).alpha()) if len({j[2] for j in judgements}) > 1 else None
    )


def _agreements(corpora: Sequence[Corpus], versions: dict[str, Versions]) -> Iterator[Agreement]:
    for two in combinations(corpora, 2):
        shared = [sets for sets in versions.values() if all(corpus.name in sets for corpus in two)]
        first, second = sorted(
            (replace(c, documents=[sets[c.name] for sets in shared]) for c in two),
            key=lambda c: not c.size,
        )
        if first.size:
            with silence_notices():
                evaluation = evaluate(first, second)
            common, linked = evaluation.score(second.name, ALL), evaluation.score(second.name)
            spans = ratio(2 * common.predicted, linked.gold + linked.predicted)
            yield Agreement(first.name, second.name, spans, common.precision)
