from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import linear_sum_assignment

from nifcat.scoring.assignment import assign_for_most_gain

SIZE = 7
sides = st.integers(0, SIZE - 1)


@given(st.dictionaries(sides, st.dictionaries(sides, st.integers(1, 9))))
def test_the_total_gain_is_that_of_scipy(gains):
    matrix = [[gains.get(row, {}).get(column, 0) for column in range(SIZE)] for row in range(SIZE)]
    rows, columns = linear_sum_assignment(matrix, maximize=True)
    best = sum(matrix[row][column] for row, column in zip(rows, columns, strict=True))
    matched = assign_for_most_gain(gains)
    assert len(set(matched.values())) == len(matched)
    assert sum(gains[left][right] for left, right in matched.items()) == best
