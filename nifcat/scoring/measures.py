"""The measures. Each only says which links are held against which; the counting is the same."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from typing import NamedTuple

from nifcat.corpus.links import NIL
from nifcat.corpus.model import Annotation
from nifcat.runtime.errors import SettingError

LARGEST_CHAIN = 3000


class Link(NamedTuple):
    """An annotation, with the offsets and the entity that it is judged by."""

    begin: int
    end: int
    entity: str
    annotation: Annotation

    @property
    def span(self) -> "Span":
        return self.begin, self.end


Span = tuple[int, int]
Links = tuple[list[Link], list[list[Link]]]
"""The gold links of one document, and each system's."""


def _recognition(gold: list[Link], systems: list[list[Link]]) -> Links:
    gold, *systems = ([Link(b, e, "", a) for b, e, _, a in links] for links in (gold, *systems))
    return gold, systems


def _disambiguation(gold: list[Link], systems: list[list[Link]]) -> Links:
    spans = {link.span for link in gold}
    return gold, [[link for link in links if link.span in spans] for links in systems]


def _entities(gold: list[Link], systems: list[list[Link]]) -> Links:
    """Each entity takes the place of a span. Alternatives to each other are one entity."""
    groups: dict[str, set[str]] = {}
    for alternatives in by_span([link for link in gold if link.entity != NIL]).values():
        group = {name for link in alternatives for name in groups.get(link.entity, [link.entity])}
        groups |= dict.fromkeys(group, group)
    numbers: dict[str, int] = {}

    def placed(link: Link) -> Link:
        name = min(groups.get(link.entity, [link.entity]))
        return Link(numbers.setdefault(name, len(numbers)), 0, name, link.annotation)

    gold, *systems = (
        [placed(link) for link in links if link.entity != NIL] for links in (gold, *systems)
    )
    return gold, systems


def _overlap(gold: list[Link], systems: list[list[Link]]) -> Links:
    """Each predicted span moves onto the gold span that it is matched with, if any."""
    truth, moved = by_span(gold), []
    for links in systems:
        answers = by_span(links)
        matches = {
            a: g
            for group in _overlapping(truth, answers)
            for g, a in _matched(*group, truth, answers)
        }
        # An unmatched span must not share offsets with a gold one, so it is mirrored below zero.
        moved.append([Link(*matches.get((b, e), (~b, ~e)), name, a) for b, e, name, a in links])
    return gold, moved


def by_span(links: list[Link]) -> dict[Span, list[Link]]:
    grouped = defaultdict(list)
    for link in links:
        grouped[link.span].append(link)
    return dict(grouped)


def _overlapping(
    truth: dict[Span, list[Link]], answers: dict[Span, list[Link]]
) -> Iterator[tuple[list[Span], list[Span]]]:
    """The gold and predicted spans of each chain of overlaps, sorted to undo the input order."""
    group: tuple[list[Span], list[Span]] = ([], [])
    reach = 0
    for span, side in sorted([*((s, 0) for s in truth), *((s, 1) for s in answers)]):
        if span[0] >= reach:
            yield group
            group = ([], [])
        group[side].append(span)
        reach = max(reach, span[1])
    yield group


def _matched(
    gold: list[Span],
    predicted: list[Span],
    truth: dict[Span, list[Link]],
    answers: dict[Span, list[Link]],
) -> list[tuple[Span, Span]]:
    """A one-to-one matching with the most right links, and among those the closest spans."""
    if len(gold) * len(predicted) <= 1:
        return list(zip(gold, predicted, strict=False))
    if len(gold) * len(predicted) > LARGEST_CHAIN**2:
        raise SettingError(
            f"--measure overlap cannot match a chain of over {LARGEST_CHAIN:,} spans."
        )
    from scipy.optimize import linear_sum_assignment

    def gain(g: Span, p: Span) -> float:
        shared = min(g[1], p[1]) - max(g[0], p[0])
        if shared <= 0:
            return 0
        right = not {link.entity for link in truth[g]}.isdisjoint(
            link.entity for link in answers[p]
        )
        return right * (len(gold) + 1) + shared / (max(g[1], p[1]) - min(g[0], p[0]))

    gains = [[gain(g, p) for p in predicted] for g in gold]
    pairs = zip(*linear_sum_assignment(gains, maximize=True), strict=True)
    return [(gold[i], predicted[j]) for i, j in pairs if gains[i][j]]


MEASURES: dict[str, Callable[[list[Link], list[list[Link]]], Links]] = {
    "link": lambda gold, systems: (gold, systems),
    "recognition": _recognition,
    "disambiguation": _disambiguation,
    "overlap": _overlap,
    "entities": _entities,
}
