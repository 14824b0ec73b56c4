"""What became of every gold mention and every prediction, by the verdicts that the tables count."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import cache
from typing import NamedTuple

from nifcat.corpus.links import NIL
from nifcat.corpus.model import Annotation
from nifcat.corpus.words import Span
from nifcat.formats.nif.keys import UNPLACED, StandIn
from nifcat.runtime.errors import SettingError
from nifcat.scoring.comparison import Comparison
from nifcat.scoring.evaluation import Evaluation
from nifcat.scoring.sides import Side, Sides, get_written_span, group_by_span
from nifcat.scoring.verdicts import Verdict, judge_documents

AROUND = 40
"""How many characters of context an outcome has on each side."""
KINDS = ("correct", "wrong entity", "NIL confusion", "wrong span", "missed", "spurious")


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


@dataclass
class _Case:
    """An outcome, while it is still made of annotations."""

    kind: str
    labels: list[Annotation] = field(default_factory=list)
    """The alternatives of the mention that it is counted under."""
    is_gold_mention: bool = False
    answers: list[Annotation] = field(default_factory=list)
    chosen: list[Annotation] = field(default_factory=list)
    accepted: list[Annotation] = field(default_factory=list)

    @property
    def shown(self) -> Annotation:
        return self.labels[0] if self.is_gold_mention else self.answers[0]


def outcomes(evaluation: Evaluation) -> Iterator[Outcome]:
    """Each gold mention and each prediction that counts, under the evaluation's settings."""
    comparison = evaluation.comparison
    if comparison is None:
        raise SettingError("listing errors needs the files, and cannot run on an endpoint.")
    name_link = _make_namer(comparison)
    for sides, by_system in judge_documents(comparison):
        for name, system, verdicts in zip(
            evaluation.systems, sides.systems, by_system, strict=True
        ):
            cases = list(_CaseMaker(sides.gold, system).make_cases(verdicts))
            if comparison.measure.has_spans:
                _mark_wrong_spans(cases, sides.gold, system)
            yield from sorted(
                _make_outcome(evaluation, name, sides, case, name_link) for case in cases
            )


def _make_namer(comparison: Comparison) -> Callable[[str], str]:
    sets = comparison.gold, *comparison.systems
    followed = replace(comparison.gold, same_as={k: v for c in sets for k, v in c.same_as.items()})

    @cache
    def name_link(link: str) -> str:
        is_nil = followed.find_entity(link) == NIL
        return NIL if is_nil else comparison.knowledge.name_link(followed, link) or link

    return name_link


class _CaseMaker:
    def __init__(self, gold: Side, system: Side) -> None:
        self._gold = gold
        self._system = system
        self._answers = group_by_span(system.annotations)
        self._labels_by_place: dict[Span, list[Annotation]] = defaultdict(list)
        for label in gold.annotations:
            self._labels_by_place[gold.find_place(label)].append(label)

    def make_cases(self, verdicts: Iterable[Verdict]) -> Iterator[_Case]:
        for verdict in verdicts:
            wrong = [self._answers[span] for span in verdict.wrong_spans]
            if verdict.is_correct:
                answers = [answer for span in verdict.spans for answer in self._answers[span]]
                yield _Case("correct", verdict.labels, True, answers, verdict.chosen)
            elif verdict.is_gold_mention:
                # A wrong link on the mention itself shares its row. One on a part has its own.
                place = self._gold.find_place(verdict.labels[0])
                own = next((a for a in wrong if self._system.find_place(a[0]) == place), [])
                wrong = [answers for answers in wrong if answers is not own]
                kind = self._name_confusion(verdict.labels, own) if own else "missed"
                yield _Case(kind, verdict.labels, True, own)
            yield from (self._make_false_positive(verdict, answers) for answers in wrong)

    def _make_false_positive(self, verdict: Verdict, answers: list[Annotation]) -> _Case:
        if not verdict.labels:
            return _Case("spurious", answers=answers)
        met = self._labels_by_place.get(self._system.find_place(answers[0])) or verdict.labels
        return _Case(
            self._name_confusion(met, answers), verdict.labels, answers=answers, accepted=met
        )

    def _name_confusion(self, labels: list[Annotation], answers: list[Annotation]) -> str:
        expected = {self._gold.entities[label.link] for label in labels}
        given = {self._system.entities[answer.link] for answer in answers}
        return "NIL confusion" if {NIL} in (expected, given) else "wrong entity"


def _mark_wrong_spans(cases: list[_Case], gold: Side, system: Side) -> None:
    """Find the missed mentions and the stray predictions that overlap and name the same entity."""
    loose = [(case, gold, case.labels) for case in cases if case.kind == "missed"]
    loose += [(case, system, case.answers) for case in cases if case.kind == "spurious"]
    still_open: dict[str, list[_Case]] = defaultdict(list)
    for case, side, annotations in sorted(loose, key=lambda item: get_written_span(item[0].shown)):
        begin, _ = get_written_span(case.shown)
        for entity in {side.entities[a.link] for a in annotations} - {UNPLACED}:
            earlier = [c for c in still_open[entity] if get_written_span(c.shown)[1] > begin]
            for other in earlier:
                if other.is_gold_mention != case.is_gold_mention:
                    case.kind = other.kind = "wrong span"
            still_open[entity] = [*earlier, case]


def _make_outcome(
    evaluation: Evaluation, system: str, sides: Sides, case: _Case, name_link: Callable[[str], str]
) -> Outcome:
    document, vocabulary = sides.document, evaluation.vocabulary

    def list_links(annotations: list[Annotation]) -> list[str]:
        links = (a.written_link if isinstance(a, StandIn) else a.link for a in annotations)
        return list(dict.fromkeys(links))

    def list_categories(labels: list[Annotation]) -> list[str]:
        stated = dict.fromkeys(category for label in labels for category in label.categories)
        return [vocabulary.name(c) for c in stated if c in vocabulary.categories]

    is_placed = case.shown.link != UNPLACED
    text = (document.text or "") if is_placed else ""
    begin, end = get_written_span(case.shown) if is_placed else (0, 0)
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
