"""Which of the links that a system put on a span are its answer."""

import math
from collections import defaultdict
from collections.abc import Iterable
from itertools import groupby

from nifcat.corpus.model import Annotation
from nifcat.corpus.words import Span


def rank_links(annotations: Iterable[Annotation]) -> list[list[Annotation]]:
    """The links of one span, best first. Links that tie share a list."""
    ordered = sorted(annotations, key=_find_standing)
    return [list(tie) for _, tie in groupby(ordered, _find_standing)]


def _find_standing(annotation: Annotation) -> tuple[bool, float, float]:
    """A sort key. A stated rank counts before a confidence, and a link with neither comes last."""
    rank = math.inf if annotation.rank is None else annotation.rank
    doubt = math.inf if annotation.confidence is None else -annotation.confidence
    return annotation.metonymic, rank, doubt


def select_answers(annotations: list[Annotation], top: int = 1) -> list[Annotation]:
    """On each span, the links in first place, and any further ones that fit in the first `top`."""
    if len({(a.begin, a.end) for a in annotations}) == len(annotations):
        return annotations
    by_span: dict[Span, list[Annotation]] = defaultdict(list)
    for annotation in annotations:
        by_span[annotation.begin, annotation.end].append(annotation)
    answers = []
    for on_span in by_span.values():
        chosen, *others = rank_links(on_span)
        for tie in others:
            # Nothing says which links of a tie come first, so it counts whole or not at all.
            if len(chosen) + len(tie) > top:
                break
            chosen += tie
        answers += chosen
    return answers
