"""The list of outcomes: one row for each system and span."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from nifcat.corpus.model import Annotation
from nifcat.runtime.errors import SettingError
from nifcat.scoring.cases import Case, list_cases, list_links, make_namer
from nifcat.scoring.evaluation import Evaluation
from nifcat.scoring.sides import Sides

AROUND = 40
"""How many characters of context an outcome has on each side."""


class Outcome(NamedTuple):
    """One span for one system.

    It counts as a gold mention if it has `gold` links, and as predicted if it has `predicted` ones.
    """

    system: str
    document: str
    begin: int
    end: int
    outcome: str
    before: str
    mention: str
    after: str
    gold: list[str]
    predicted: list[str]
    categories: list[str]
    correct_categories: list[str]
    """Those of the alternatives that the system chose."""
    accepted: list[str]
    """For a wrong link on an optional label or on a part: the links that would have been right."""
    corpus: str
    gold_names: list[str]
    """The label of each of the `gold` or `accepted` links, or the link itself if it has none."""
    predicted_names: list[str]


def outcomes(evaluation: Evaluation) -> Iterator[Outcome]:
    """Each gold mention and each prediction that counts, under the evaluation's settings."""
    comparison = evaluation.comparison
    if comparison is None:
        raise SettingError("listing errors needs the files, and cannot run on an endpoint.")
    name_link = make_namer(comparison)
    for sides, by_system in list_cases(comparison):
        for name, cases in zip(evaluation.systems, by_system, strict=True):
            yield from sorted(
                _make_outcome(evaluation, name, sides, case, name_link) for case in cases
            )


def _make_outcome(
    evaluation: Evaluation, system: str, sides: Sides, case: Case, name_link: Callable[[str], str]
) -> Outcome:
    document, vocabulary = sides.document, evaluation.vocabulary

    def list_categories(labels: list[Annotation]) -> list[str]:
        stated = dict.fromkeys(category for label in labels for category in label.categories)
        return [vocabulary.name(c) for c in stated if c in vocabulary.categories]

    text = (document.text or "") if case.span else ""
    begin, end = case.span or (0, 0)
    gold = list_links(case.labels) if case.is_gold_mention else []
    predicted, accepted = list_links(case.answers), list_links(case.accepted)
    return Outcome(
        system=system,
        document=document.iri,
        begin=begin,
        end=end,
        outcome=case.kind,
        before=text[max(0, begin - AROUND) : begin],
        mention=case.shown.anchor or text[begin:end],
        after=text[end : end + AROUND],
        gold=gold,
        predicted=predicted,
        categories=list_categories(case.labels),
        correct_categories=list_categories(case.chosen),
        accepted=accepted,
        corpus=document.corpus or evaluation.gold,
        gold_names=list(map(name_link, gold or accepted)),
        predicted_names=list(map(name_link, predicted)),
    )
