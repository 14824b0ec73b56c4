"""What became of every gold mention and every prediction."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from nifcat.corpus.links import NIL
from nifcat.runtime.errors import SettingError
from nifcat.scoring.comparison import Sides
from nifcat.scoring.measures import Link, by_span
from nifcat.scoring.scores import Evaluation

AROUND = 40
KINDS = ("correct", "wrong entity", "NIL confusion", "wrong span", "missed", "spurious")


class Outcome(NamedTuple):
    """One span for one system. It is a gold mention if it has `gold` links."""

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


def outcomes(evaluation: Evaluation) -> Iterator[Outcome]:
    """Each gold mention and each prediction, under the evaluation's settings."""
    if evaluation.comparison is None:
        raise SettingError("listing errors needs the files, and cannot run on an endpoint.")
    for sides in evaluation.comparison:
        for system, links in zip(evaluation.systems, sides.systems, strict=True):
            yield from _of_document(evaluation, system, sides, links)


def _of_document(
    evaluation: Evaluation, system: str, sides: Sides, links: list[Link]
) -> Iterator[Outcome]:
    truth, answers = by_span(sides.gold), by_span(links)
    near = set()
    if evaluation.settings.measure != "entities":
        strays = [link for link in links if link.span not in truth]
        near = _near_misses([link for link in sides.gold if link.span not in answers], strays)
    document, vocabulary = sides.document, evaluation.vocabulary
    text = document.text or ""

    def categories(alternatives: list[Link]) -> list[str]:
        stated = vocabulary.with_ancestors(
            c for link in alternatives for c in link.annotation.categories
        )
        return [vocabulary.name(c) for c in stated if c in vocabulary.categories]

    rows = []
    for span in truth | answers:
        gold, predicted = truth.get(span, []), answers.get(span, [])
        chosen = {link.entity for link in predicted}
        matched = [link for link in gold if link.entity in chosen]
        if matched:
            kind = "correct"
        elif gold and predicted:
            nil = chosen == {NIL} or all(link.entity == NIL for link in gold)
            kind = "NIL confusion" if nil else "wrong entity"
        else:
            kind = "wrong span" if span in near else "missed" if gold else "spurious"
        first = (gold or predicted)[0].annotation
        begin, end = first.begin, first.end
        rows.append(
            Outcome(
                system,
                document.iri,
                begin,
                end,
                kind,
                text[max(0, begin - AROUND) : begin],
                document.anchor(first) or "",
                text[end : end + AROUND],
                [*dict.fromkeys(link.annotation.link for link in gold)],
                [*dict.fromkeys(link.annotation.link for link in predicted)],
                categories(gold),
                categories(matched),
            )
        )
    yield from sorted(rows)


def _near_misses(missed: list[Link], strays: list[Link]) -> set[tuple[int, int]]:
    """The spans, on both sides, of unmatched links that overlap and name the same entity."""
    near: set[tuple[int, int]] = set()
    unclosed: dict[str, list[tuple[Link, bool]]] = defaultdict(list)
    sided = [*((link, True) for link in missed), *((link, False) for link in strays)]
    for link, is_gold in sorted(sided, key=lambda entry: entry[0].annotation.begin):
        earlier = [
            entry
            for entry in unclosed[link.entity]
            if entry[0].annotation.end > link.annotation.begin
        ]
        for other, other_is_gold in earlier:
            if other_is_gold != is_gold:
                near |= {link.span, other.span}
        unclosed[link.entity] = [*earlier, (link, is_gold)]
    return near
