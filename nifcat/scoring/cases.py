"""What became of every gold mention and every prediction, by the verdicts that the tables count."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import cache

from nifcat.corpus.links import NIL
from nifcat.corpus.model import Annotation, Corpus
from nifcat.corpus.words import Span
from nifcat.formats.nif.keys import UNPLACED, StandIn
from nifcat.scoring.comparison import Comparison
from nifcat.scoring.sides import Side, Sides, get_written_span, group_by_span
from nifcat.scoring.verdicts import Verdict, judge_documents

KINDS = ("correct", "wrong entity", "NIL confusion", "wrong span", "missed", "spurious")


@dataclass(slots=True)
class Case:
    """An outcome, while it is still made of annotations."""

    kind: str
    labels: list[Annotation] = field(default_factory=list)
    """The alternatives of the mention that it is counted under."""
    is_gold_mention: bool = False
    answers: list[Annotation] = field(default_factory=list)
    chosen: list[Annotation] = field(default_factory=list)
    accepted: list[Annotation] = field(default_factory=list)
    degree: float = 1
    """Of a gold mention, if degrees were asked for. Under α, that of a strict one is 1."""
    counterpart: "Case | None" = None
    """For a wrong span, the other side of it: the stray answer, or the missed mention."""

    @property
    def shown(self) -> Annotation:
        return self.labels[0] if self.is_gold_mention else self.answers[0]

    @property
    def span(self) -> Span | None:
        """Where it is in the text, unless it could not be placed."""
        return None if self.shown.link == UNPLACED else get_written_span(self.shown)


def list_cases(
    comparison: Comparison, with_degrees: bool = False
) -> Iterator[tuple[Sides, list[list[Case]]]]:
    """Each document, with the cases of each system."""
    for sides, by_system in judge_documents(comparison, with_degrees):
        labels_by_place = defaultdict(list)
        for label in sides.gold.annotations:
            labels_by_place[sides.gold.find_place(label)].append(label)
        of_systems = []
        for system, verdicts in zip(sides.systems, by_system, strict=True):
            cases = list(_CaseMaker(sides.gold, labels_by_place, system).make_cases(verdicts))
            if comparison.measure.has_spans:
                _mark_wrong_spans(cases, sides.gold, system)
            of_systems.append(cases)
        yield sides, of_systems


def list_links(annotations: list[Annotation]) -> list[str]:
    links = (a.written_link if isinstance(a, StandIn) else a.link for a in annotations)
    return list(dict.fromkeys(links))


def join_sets(comparison: Comparison) -> Corpus:
    """A set that can tell the entity of any link of the gold standard or of a system."""
    sets = comparison.gold, *comparison.systems
    return replace(comparison.gold, same_as={k: v for c in sets for k, v in c.same_as.items()})


def make_namer(comparison: Comparison) -> Callable[[str], str]:
    followed = join_sets(comparison)

    @cache
    def name_link(link: str) -> str:
        is_nil = followed.find_entity(link) == NIL
        return NIL if is_nil else comparison.knowledge.name_link(followed, link) or link

    return name_link


class _CaseMaker:
    def __init__(
        self, gold: Side, labels_by_place: dict[Span, list[Annotation]], system: Side
    ) -> None:
        self._gold = gold
        self._system = system
        self._answers = group_by_span(system.annotations)
        self._labels_by_place = labels_by_place

    def make_cases(self, verdicts: Iterable[Verdict]) -> Iterator[Case]:
        for verdict in verdicts:
            wrong = [self._answers[span] for span in verdict.wrong_spans]
            if verdict.is_correct:
                answers = [answer for span in verdict.spans for answer in self._answers[span]]
                yield Case(
                    "correct", verdict.labels, True, answers, verdict.chosen, degree=verdict.degree
                )
            elif verdict.is_gold_mention:
                # A wrong link on the mention itself shares its row. One on a part has its own.
                place = self._gold.find_place(verdict.labels[0])
                own = next((a for a in wrong if self._system.find_place(a[0]) == place), [])
                wrong = [answers for answers in wrong if answers is not own]
                kind = self._name_confusion(verdict.labels, own) if own else "missed"
                yield Case(kind, verdict.labels, True, own, degree=verdict.degree)
            yield from (self._make_false_positive(verdict, answers) for answers in wrong)

    def _make_false_positive(self, verdict: Verdict, answers: list[Annotation]) -> Case:
        if not verdict.labels:
            return Case("spurious", answers=answers)
        met = self._labels_by_place.get(self._system.find_place(answers[0])) or verdict.labels
        return Case(
            self._name_confusion(met, answers), verdict.labels, answers=answers, accepted=met
        )

    def _name_confusion(self, labels: list[Annotation], answers: list[Annotation]) -> str:
        expected = {self._gold.entities[label.link] for label in labels}
        given = {self._system.entities[answer.link] for answer in answers}
        return "NIL confusion" if {NIL} in (expected, given) else "wrong entity"


def _mark_wrong_spans(cases: list[Case], gold: Side, system: Side) -> None:
    """Find the missed mentions and the stray predictions that overlap and name the same entity."""
    loose = [(case, gold, case.labels) for case in cases if case.kind == "missed"]
    loose += [(case, system, case.answers) for case in cases if case.kind == "spurious"]
    still_open: dict[str, list[Case]] = defaultdict(list)
    for case, side, annotations in sorted(loose, key=lambda item: get_written_span(item[0].shown)):
        begin, _ = get_written_span(case.shown)
        for entity in {side.entities[a.link] for a in annotations} - {UNPLACED}:
            earlier = [c for c in still_open[entity] if get_written_span(c.shown)[1] > begin]
            for other in earlier:
                if other.is_gold_mention != case.is_gold_mention:
                    case.kind = other.kind = "wrong span"
                    case.counterpart, other.counterpart = other, other.counterpart or case
            still_open[entity] = [*earlier, case]
