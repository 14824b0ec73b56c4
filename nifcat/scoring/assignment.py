"""The assignment problem, for the few pairs that can be matched at all."""

import heapq
from collections.abc import Hashable, Mapping, Sequence
from typing import TypeVar

Left = TypeVar("Left", bound=Hashable)
Right = TypeVar("Right", bound=Hashable)


def assign_for_most_gain(gains: Mapping[Left, Mapping[Right, float]]) -> dict[Left, Right]:
    """The one-to-one matching whose gains have the highest sum. Some may stay unmatched.

    >>> assign_for_most_gain({"a": {"x": 3, "y": 2}, "b": {"x": 2}})
    {'b': 'x', 'a': 'y'}
    """
    rights = list(dict.fromkeys(right for options in gains.values() for right in options))
    column_of = {right: column for column, right in enumerate(rights)}
    # Each row gets a column of its own with no gain, which stands for staying unmatched.
    costs = [
        {column_of[right]: -gain for right, gain in options.items()} | {len(rights) + row: 0.0}
        for row, options in enumerate(gains.values())
    ]
    solver = _HungarianMethod(costs, columns=len(rights) + len(costs))
    for row in range(len(costs)):
        solver.add_row(row)
    lefts = list(gains)
    matched = sorted((column, row) for column, row in solver.row_of.items() if column < len(rights))
    return {lefts[row]: rights[column] for column, row in matched}


class _HungarianMethod:
    """Adds one row at a time along the cheapest augmenting path, found by Dijkstra's algorithm.

    The price of each column keeps the costs that the search sees from being negative.
    """

    def __init__(self, costs: Sequence[Mapping[int, float]], columns: int) -> None:
        self.row_of: dict[int, int] = {}
        self._costs = costs
        self._prices = [0.0] * columns

    def add_row(self, new_row: int) -> None:
        distances: dict[int, float] = {}
        came_from: dict[int, int] = {}
        queue = [(cost - self._prices[c], c, -1) for c, cost in self._costs[new_row].items()]
        heapq.heapify(queue)
        while True:
            distance, column, previous = heapq.heappop(queue)
            if column in distances:
                continue
            distances[column], came_from[column] = distance, previous
            if column not in self.row_of:
                break
            # The row that holds this column could give it up for any of its others.
            options = self._costs[self.row_of[column]]
            base = distance - (options[column] - self._prices[column])
            for other, cost in options.items():
                if other not in distances:
                    heapq.heappush(queue, (base + cost - self._prices[other], other, column))
        for reached, its_distance in distances.items():
            self._prices[reached] += its_distance - distance
        while (previous := came_from[column]) >= 0:
            self.row_of[column], column = self.row_of[previous], previous
        self.row_of[column] = new_row
