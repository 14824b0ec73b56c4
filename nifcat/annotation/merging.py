"""Joining several people's annotations of the same documents."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import combinations
from typing import NamedTuple, Unpack

from nifcat.annotation.agreement import Agreement, compute_alpha, measure_agreement
from nifcat.annotation.voting import Ballot, decide_ballot, list_confirmed
from nifcat.corpus.model import Annotation, Corpus, Document, Equalities
from nifcat.corpus.naming import check_set_names
from nifcat.corpus.pairing import join_twins, pair_documents
from nifcat.corpus.vocabulary import Vocabulary
from nifcat.entities.advice import learn_entities, suggest_resolve
from nifcat.entities.options import EntityOptions, split_entity_options
from nifcat.formats.reading import SetLike, read_all
from nifcat.runtime.errors import MismatchError, SettingError
from nifcat.runtime.notebooks import Tabular
from nifcat.scoring.refusals import check_knowledge_bases
from nifcat.validation.fixes import overlaps

_Versions = dict[str, Document]
"""One document as each set has it, by the set's name."""
_Votes = dict[str, Annotation]
"""One entity on one span as each set has it, by the set's name."""


class Tie(NamedTuple):
    """An annotation on which the sets are split. It gets the first category, as a suggestion."""

    document: str
    begin: int
    end: int
    mention: str | None
    link: str
    categories: list[str]


@dataclass
class Merge(Tabular):
    """The joined corpus, and how far its sources agreed."""

    corpus: Corpus
    agreements: list[Agreement]
    alphas: dict[str, float | None]
    """Krippendorff's α for each dimension, over the categories that people gave."""
    ties: list[Tie]

    def list_rows(self) -> list[Agreement]:
        return self.agreements


def merge(*sets: SetLike, name: str = "merged", **options: Unpack[EntityOptions]) -> Merge:
    """Join sets. A mention's degree is the share of the sets with its document that marked it.

    Different links become alternatives, and categories go by majority.
    """
    if len(sets) < 2:
        raise SettingError("give at least two sets to merge.")
    files, read_options = split_entity_options(options)
    corpora = read_all(sets, **read_options)
    corpora = list(map(learn_entities(corpora, files, read_options).apply, corpora))
    check_set_names([corpus.name for corpus in corpora])
    _check_links_can_agree(corpora)
    vocabulary = corpora[0].vocabulary
    merged = Corpus(name, vocabulary=vocabulary, equalities=corpora[0].equalities)
    versions: list[_Versions] = []
    for corpus in corpora:
        _add_documents(corpus, merged, versions)
        _add_other_data(corpus, merged)
    _check_shared_documents(corpora, versions)

    ballots, ties = [], []
    categorised = set()  # The ids of the merged annotations to which any set gave a category.
    for document, its_versions in zip(merged.documents, versions, strict=True):
        for ballot in _collect_ballots(its_versions, merged):
            ballots.append(ballot)
            annotation, tied = decide_ballot(ballot, vocabulary)
            document.annotations.append(annotation)
            ties += [_describe_tie(document, annotation, categories) for categories in tied]
            if any(vote.categories for vote in ballot.votes):
                categorised.add(id(annotation))
        _reconnect_parts(document, merged)
    # Spans from different sets nest in new ways, so nobody's overlap categories hold any more.
    for _, annotation, overlap in overlaps(merged):
        if id(annotation) in categorised:
            annotation.categories = vocabulary.most_specific([*annotation.categories, overlap])
    return Merge(
        corpus=replace(merged, equalities=Equalities()),
        agreements=list(_compare_pairs(corpora, versions)),
        alphas={
            dimension.label: compute_alpha(_list_judgements(ballots, dimension.iri, vocabulary))
            for dimension in vocabulary.dimensions
        },
        ties=ties,
    )


def _check_links_can_agree(corpora: Sequence[Corpus]) -> None:
    """Between two knowledge bases, an agreement of 0 would say nothing of the annotators."""
    bases = {corpus.name: corpus.knowledge_bases() for corpus in corpora}
    command = suggest_resolve(corpora, is_further=bool(corpora[0].equalities.signature))
    for one, other in combinations(bases, 2):
        check_knowledge_bases(one, other, bases[one], bases[other], command)


def _add_documents(corpus: Corpus, merged: Corpus, versions: list[_Versions]) -> None:
    """Add the set's version of each document. Those that `merged` lacks start with no annotations.

    `versions` has one entry for each document of `merged`.
    """
    twins = pair_documents(merged, corpus) if merged.documents else []
    paired = join_twins(twins)
    for document, its_versions in zip(merged.documents, versions, strict=True):
        if own := paired.get(document.iri):
            its_versions[corpus.name] = own
            document.text = document.text or own.text
    known = {twin.source.iri for twin in twins}
    for document in corpus.documents:
        if document.iri not in known:
            merged.documents.append(replace(document, annotations=[]))
            versions.append({corpus.name: document})
    merged.separate_documents()


def _reconnect_parts(document: Document, merged: Corpus) -> None:
    """A part's parent is now the merged annotation, which may spell its link in another way."""

    def identify(annotation: Annotation) -> tuple[int, int, str]:
        return annotation.begin, annotation.end, merged.find_entity(annotation.link)

    parts = [annotation for annotation in document.annotations if annotation.part_of]
    by_identity = {identify(a): a for a in document.annotations} if parts else {}
    for part in parts:
        part.part_of = tuple(by_identity.get(identify(parent), parent) for parent in part.part_of)


def _add_other_data(corpus: Corpus, merged: Corpus) -> None:
    merged.files += corpus.files
    merged.same_as |= corpus.same_as
    for subject, statements in corpus.descriptions.items():
        if subject != f"<{corpus.iri}>":  # What a set says of itself is not true of the merge.
            merged.descriptions[subject] = merged.descriptions.get(subject, ()) + statements


def _check_shared_documents(corpora: Sequence[Corpus], documents: Iterable[_Versions]) -> None:
    sharing = {name for versions in documents if len(versions) > 1 for name in versions}
    for corpus in corpora:
        if corpus.name not in sharing:
            raise MismatchError(f"{corpus.name} shares no document with the other sets.")


def _collect_ballots(versions: _Versions, merged: Corpus) -> Iterator[Ballot]:
    """One ballot for each entity on each span of a document, in text order."""
    by_span: dict[tuple[int, int], dict[str, _Votes]] = defaultdict(lambda: defaultdict(dict))
    for name, document in versions.items():
        for annotation in document.annotations:
            entity = merged.find_entity(annotation.link)
            by_span[annotation.begin, annotation.end][entity].setdefault(name, annotation)
    for _, by_entity in sorted(by_span.items()):
        marked_by = {name for votes in by_entity.values() for name in votes}
        for votes in by_entity.values():
            yield Ballot(votes=list(votes.values()), degree=len(marked_by) / len(versions))


def _describe_tie(document: Document, annotation: Annotation, categories: list[str]) -> Tie:
    return Tie(
        document=document.iri,
        begin=annotation.begin,
        end=annotation.end,
        mention=document.anchor(annotation),
        link=annotation.link,
        categories=categories,
    )


def _list_judgements(
    ballots: Iterable[Ballot], dimension: str, vocabulary: Vocabulary
) -> Iterator[list[str]]:
    """For each ballot, the category that each person gave. Of several, the first counts."""
    for ballot in ballots:
        confirmed = (list_confirmed(vote, dimension, vocabulary) for vote in ballot.votes)
        yield [categories[0] for categories in confirmed if categories]


def _compare_pairs(
    corpora: Sequence[Corpus], documents: Collection[_Versions]
) -> Iterator[Agreement]:
    for first, second in combinations(corpora, 2):
        shared = [v for v in documents if first.name in v and second.name in v]
        agreement = measure_agreement(
            replace(first, documents=[versions[first.name] for versions in shared]),
            replace(second, documents=[versions[second.name] for versions in shared]),
        )
        if agreement:
            yield agreement
