"""Times nifcat beside its peers: python benchmarks/run.py [SECTION...]"""

import compileall
import logging
import os
import sys
import tempfile

from harness import DATA, GOLD, NIFCAT, PEER, SYSTEMS, call, compare, heading, process

import nifcat


def evaluate():
    theirs = process(*PEER, "nifwrapper", *sorted(DATA.glob("paper/**/*.ttl")))
    command = process(*NIFCAT, "evaluate", GOLD, *SYSTEMS)
    api = call(lambda: nifcat.evaluate(GOLD, *SYSTEMS))
    compare("`evaluate`, the paper's table", command, "nifwrapper, parsing only", theirs, 5)
    compare("The same from Python", api, "nifwrapper, parsing only", theirs, 5)


SECTIONS = {section.__name__: section for section in (evaluate,)}

if __name__ == "__main__":
    if not SYSTEMS:
        sys.exit(
            "Set NIFCAT_DATA to the absolute path of a folder that holds `nifcat fetch`'s paper/."
        )
    # An installed package has its bytecode, and so do the peers.
    compileall.compile_dir(nifcat.__path__[0], quiet=1)
    logging.getLogger("nifcat").setLevel(logging.ERROR)
    heading("Job", "nifcat", "Peer", "Its time", "Speed-up", "Target")
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        for name in sys.argv[1:] or SECTIONS:
            SECTIONS[name]()
