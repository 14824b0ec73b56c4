import pytest

from nifcat.runtime.retries import TransientError, call_with_retries


@pytest.mark.parametrize(
    ("retry_after", "expected"), [(0, [0.5, 1, 2, 4]), (3, [3, 3, 3, 4]), (301, [])]
)
def test_pauses_grow_and_respect_what_the_server_asks_for(retry_after, expected):
    def fail():
        raise TransientError("busy", retry_after)

    pauses = []
    with pytest.raises(TransientError, match="busy"):
        call_with_retries(fail, pauses.append)
    assert pauses == expected
