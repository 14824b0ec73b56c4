"""A library call leaves the process alone, unless the caller allows otherwise."""

import gc
import subprocess
import sys

import pytest

import nifcat
from nifcat.runtime.memory import pause_collector
from nifcat.runtime.parallel import CORES
from tests.support.corpora import generate, write_plain_nif

# It runs in a process of its own, since a thread left by another test would prevent the fork.
WATCHED = """
import gc, os, nifcat, nifcat.cli
seen = set()
os.register_at_fork(before=lambda: seen.add("fork"))
disable = gc.disable
gc.disable = lambda: (seen.add("pause"), disable())
{}
print("seen:", *sorted(seen))
"""
EVALUATE = "nifcat.evaluate('gold.ttl', 'system.ttl')"


@pytest.mark.skipif(sys.platform != "linux" or CORES < 2, reason="nifcat never forks here")
@pytest.mark.parametrize(
    ("code", "expected"),
    [
        (EVALUATE, "seen:"),
        (f"with nifcat.allow_speedups(): {EVALUATE}", "seen: fork pause"),
        (
            "nifcat.cli.main(['stats', 'gold.ttl', 'system.ttl'], standalone_mode=False)",
            "seen: fork pause",
        ),
    ],
    ids=["library", "allowed", "command"],
)
def test_who_may_fork_and_pause_the_collector(here, code, expected):
    for corpus, file in zip(generate(4000), ("gold.ttl", "system.ttl"), strict=True):
        write_plain_nif(corpus, file)
    output = subprocess.check_output([sys.executable, "-c", WATCHED.format(code)], text=True)
    assert output.splitlines()[-1] == expected


def test_the_permission_and_the_pause_end_with_their_blocks():
    with pytest.raises(KeyError), nifcat.allow_speedups(), pause_collector():
        with pause_collector():
            pass
        assert not gc.isenabled()
        raise KeyError
    with pause_collector():
        assert gc.isenabled()
