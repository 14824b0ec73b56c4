"""Weak matching, under which spans need only overlap."""

from collections.abc import Iterator
from typing import NamedTuple

from nifcat.corpus.words import Span
from nifcat.runtime.errors import SettingError
from nifcat.scoring.assignment import assign_for_most_gain
from nifcat.scoring.measure import Measure, drop_ignored_nil
from nifcat.scoring.sides import Side, Sides, move_annotation

LONGEST_CHAIN = 3000

EntitiesBySpan = dict[Span, set[str]]


class Chain(NamedTuple):
    """Spans that are connected by overlaps, so that they must be matched together."""

    gold: list[Span]
    predicted: list[Span]


class Overlap(Measure):
    """Each predicted span moves onto the gold span that it is matched with, if any."""

    name = "overlap"
    description = "its span overlaps a gold label with the same entity"

    def arrange(self, sides: Sides) -> None:
        sides.gold.widen = None
        gold = _index_entities(sides.gold)
        for system in sides.systems:
            drop_ignored_nil(system, sides)
            predicted, matches = _index_entities(system), {}
            for chain in _find_chains(gold, predicted):
                matches.update(_match_spans(chain, gold, predicted))
            # An unmatched span must not equal a gold one, so it is mirrored below zero.
            system.annotations = [
                move_annotation(a, matches.get((a.begin, a.end), (~a.begin, ~a.end)))
                for a in system.annotations
            ]
            system.widen = None


def _index_entities(side: Side) -> EntitiesBySpan:
    entities: EntitiesBySpan = {}
    for a in side.annotations:
        entities.setdefault((a.begin, a.end), set()).add(side.entities[a.link])
    return entities


def _find_chains(gold: EntitiesBySpan, predicted: EntitiesBySpan) -> Iterator[Chain]:
    """The spans are sorted, so that the result does not depend on the order of the input."""
    chain, reach = Chain([], []), 0
    for span in sorted(gold.keys() | predicted.keys()):
        if span[0] >= reach:
            yield chain
            chain = Chain([], [])
        if span in gold:
            chain.gold.append(span)
        if span in predicted:
            chain.predicted.append(span)
        reach = max(reach, span[1])
    yield chain


def _match_spans(chain: Chain, gold: EntitiesBySpan, predicted: EntitiesBySpan) -> dict[Span, Span]:
    """One gold span for each prediction: for the most right links, and then the closest spans."""
    size = len(chain.gold) * len(chain.predicted)
    if size <= 1:
        return dict(zip(chain.predicted, chain.gold, strict=False))
    if size > LONGEST_CHAIN**2:
        raise SettingError(
            f"--measure overlap cannot match a chain of over {LONGEST_CHAIN:,} spans."
        )
    # One right link outweighs any gain in closeness, which is at most 1 for each pair.
    worth_of_right_link = len(chain.gold) + 1
    gains: dict[Span, dict[Span, float]] = {}
    for guess in chain.predicted:
        gains[guess] = {}
        for truth in chain.gold:
            if truth[0] >= guess[1]:
                break
            if truth[1] > guess[0]:
                is_right = not gold[truth].isdisjoint(predicted[guess])
                gains[guess][truth] = is_right * worth_of_right_link + _measure_closeness(
                    truth, guess
                )
    return assign_for_most_gain(gains)


def _measure_closeness(one: Span, other: Span) -> float:
    shared = min(one[1], other[1]) - max(one[0], other[0])
    return shared / (max(one[1], other[1]) - min(one[0], other[0]))
