"""Times nifcat: python -m benchmarks.run [SECTION...]. It prints docs/performance.md's tables."""

import compileall
import logging
import os
import sys
import tempfile

import nifcat
from benchmarks import against_peers, at_scale
from benchmarks.harness import SYSTEMS, heading

if __name__ == "__main__":
    if not SYSTEMS:
        sys.exit("Set NIFCAT_DATA to the absolute path of the folder of reference data.")
    # An installed package has its bytecode, and so do the peers.
    compileall.compile_dir(nifcat.__path__[0], quiet=1)
    logging.getLogger("nifcat").setLevel(logging.ERROR)

    def chosen(module):
        return [s for s in module.SECTIONS if s.__name__ in sys.argv[1:] or not sys.argv[1:]]

    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        # These come first: a child's peak memory starts from that of this process.
        for section in chosen(at_scale):
            section()
            print()
        # This loads pandas and more, which would add to the peak memory above.
        from benchmarks import large_report, readers

        for section in chosen(large_report) + chosen(readers):
            section()
            print()
        if chosen(against_peers):
            heading("Job", "nifcat", "Peer", "Its time", "Speed-up", "Target")
        for section in chosen(against_peers):
            section()
