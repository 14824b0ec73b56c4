"""Timing whole processes and calls, and printing the results as Markdown."""

import os
import signal
import subprocess
import sys
import tempfile
import threading
import time
from pathlib import Path
from typing import NamedTuple

import nifcat

HERE = Path(__file__).parent
DATA = Path(os.environ.get("NIFCAT_DATA", "unset"))
GOLD = DATA / "paper/gold"
SYSTEMS = sorted((DATA / "paper/systems").glob("*"))
NIFCAT = [sys.executable, "-m", "nifcat"]
PEER = [sys.executable, HERE / "peers.py"]


class Timing(NamedTuple):
    seconds: float
    megabytes: float = 0
    stopped: bool = False

    def __str__(self):
        return f"stopped at {self.seconds:.0f} s" if self.stopped else f"{self.seconds:.2f} s"


def _median(measure):
    """The median of up to five runs: fewer, once they have taken four seconds."""
    runs = [measure()]
    while len(runs) < 5 and sum(run.seconds for run in runs) < 4:
        runs.append(measure())
    return sorted(runs)[len(runs) // 2]


def process(*command, statuses=(0,), patience=120):
    """The time of a command, which is stopped after `patience` seconds."""

    def measure():
        with tempfile.TemporaryFile() as errors:
            start = time.perf_counter()
            child = subprocess.Popen(
                list(map(str, command)), stdout=subprocess.DEVNULL, stderr=errors
            )
            timer = threading.Timer(patience, os.kill, [child.pid, signal.SIGKILL])
            timer.start()
            _, status, usage = os.wait4(child.pid, 0)
            timer.cancel()
            seconds = time.perf_counter() - start
            child.returncode = os.waitstatus_to_exitcode(status)
            if child.returncode not in statuses and seconds < patience:
                errors.seek(0)
                raise SystemExit(f"{command} failed:\n{errors.read().decode()}")
        return Timing(seconds, usage.ru_maxrss / 1024, seconds >= patience)

    return _median(measure)


def call(function):
    def measure():
        start = time.perf_counter()
        with nifcat.allow_speedups():
            function()
        return Timing(time.perf_counter() - start)

    return _median(measure)


def api(statement, gold, system):
    """The time of a call in a new process that has imported what it needs."""
    program = (
        f"import logging, time\nfrom nifcat import *\nlogging.disable()\n"
        f"gold, system = {str(gold)!r}, {str(system)!r}\n"
        f"start = time.perf_counter()\nwith allow_speedups():\n    {statement}\n"
        "print(time.perf_counter() - start)"
    )
    return Timing(float(subprocess.check_output([sys.executable, "-c", program])))


def heading(*columns):
    row(*columns)
    row(*["---"] * len(columns))


def row(*cells):
    print(f"| {' | '.join(map(str, cells))} |", flush=True)


def compare(job, ours, peer, theirs, target):
    """One row of the table of peers. `target` is the least speed-up that counts as met."""
    ratio = theirs.seconds / ours.seconds
    verdict = f"{target:.3g}×" + ("" if ratio >= target else ", **missed**")
    row(job, ours, peer, theirs, "over " * theirs.stopped + f"{ratio:.3g}×", verdict)
