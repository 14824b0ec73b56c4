"""Timing whole processes and calls, and printing the results as Markdown."""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

HERE = Path(__file__).parent
DATA = Path(os.environ.get("NIFCAT_DATA", "unset"))
GOLD = DATA / "paper/gold"
SYSTEMS = sorted((DATA / "paper/systems").glob("*"))
NIFCAT = [sys.executable, "-m", "nifcat"]
PEER = [sys.executable, HERE / "peers.py"]


class Timing(NamedTuple):
    seconds: float
    megabytes: float = 0


def _median(measure):
    """The median of up to five runs: fewer, once they have taken ten seconds."""
    runs = [measure()]
    while len(runs) < 5 and sum(run.seconds for run in runs) < 10:
        runs.append(measure())
    return Timing(statistics.median(r.seconds for r in runs), max(r.megabytes for r in runs))


def process(*command, statuses=(0,)):
    def measure():
        with tempfile.TemporaryFile() as errors:
            start = time.perf_counter()
            child = subprocess.Popen(
                list(map(str, command)), stdout=subprocess.DEVNULL, stderr=errors
            )
            _, status, usage = os.wait4(child.pid, 0)
            seconds = time.perf_counter() - start
            child.returncode = os.waitstatus_to_exitcode(status)
            if child.returncode not in statuses:
                errors.seek(0)
                raise SystemExit(f"{command} failed:\n{errors.read().decode()}")
        return Timing(seconds, usage.ru_maxrss / 1024)

    return _median(measure)


def call(function):
    def measure():
        start = time.perf_counter()
        function()
        return Timing(time.perf_counter() - start)

    return _median(measure)


def heading(*columns):
    row(*columns)
    row(*["---"] * len(columns))


def row(*cells):
    shown = [f"{cell.seconds:.2f} s" if isinstance(cell, Timing) else str(cell) for cell in cells]
    print(f"| {' | '.join(shown)} |", flush=True)


def compare(job, ours, peer, theirs, target):
    """One row of the table of peers. `target` is the least speed-up that counts as met."""
    ratio = theirs.seconds / ours.seconds
    verdict = f"{target:.3g}×" + ("" if ratio >= target else ", **missed**")
    row(job, ours, peer, theirs, f"{ratio:.3g}×", verdict)
