"""What a new run fixed and what it broke, by the verdicts that the tables count."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from nifcat.scoring.evaluation import Evaluation
from nifcat.scoring.outcomes import Outcome, outcomes
from nifcat.scoring.scores import ALL

STRAYS = "Strays"
"""The row for wrong links that are on no gold mention."""


class Effect(NamedTuple):
    """A gold mention that only one of the runs got right, or a stray link that only one has."""

    kind: str
    """`fixed` or `broke`."""
    document: str
    begin: int
    end: int
    before: str
    mention: str
    after: str
    old: str
    """The names of the entities that the old run gave, which is empty if it gave none."""
    new: str
    gold: str
    categories: list[str]


class EffectCount(NamedTuple):
    """For a category or `All`, `fixed - broke` is by how much the correct count rose."""

    category: str
    fixed: int
    broke: int


_Pair = list[Outcome | None]
"""What became of one span in the old run and in the new."""


def find_effects(evaluation: Evaluation) -> tuple[list[Effect], list[EffectCount]]:
    """The evaluation's two systems are the old run and the new."""
    by_span: dict[tuple[str, int, int, bool], _Pair] = defaultdict(lambda: [None, None])
    for outcome in outcomes(evaluation):
        key = outcome.document, outcome.begin, outcome.end, bool(outcome.gold)
        by_span[key][evaluation.systems.index(outcome.system)] = outcome
    effects: list[Effect] = []
    fixed, broke = Counter[str](), Counter[str]()
    for (*_, is_gold_mention), (old, new) in sorted(by_span.items(), key=lambda item: item[0]):
        had, has = (set(_list_right_rows(outcome, is_gold_mention)) for outcome in (old, new))
        fixed.update(has - had)
        broke.update(had - has)
        if bool(had) != bool(has):
            effects.append(_describe_effect("fixed" if has else "broke", old, new))
    categories = [category.name for category in evaluation.vocabulary.categories.values()]
    rows = [*(name for name in categories if fixed[name] or broke[name]), ALL, STRAYS]
    return effects, [EffectCount(row, fixed[row], broke[row]) for row in rows]


def _list_right_rows(outcome: Outcome | None, is_gold_mention: bool) -> Iterator[str]:
    """Off the gold mentions, the right thing to do is to link nothing."""
    if not is_gold_mention and outcome is None:
        yield STRAYS
    elif outcome and outcome.outcome == "correct":
        yield from (ALL, *outcome.correct_categories)


def _describe_effect(kind: str, old: Outcome | None, new: Outcome | None) -> Effect:
    shown = new or old
    assert shown
    return Effect(
        kind=kind,
        document=shown.document,
        begin=shown.begin,
        end=shown.end,
        before=shown.before,
        mention=shown.mention,
        after=shown.after,
        old=" or ".join(old.predicted_names) if old else "",
        new=" or ".join(new.predicted_names) if new else "",
        gold=" or ".join(shown.gold_names),
        categories=shown.categories,
    )
