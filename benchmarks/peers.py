"""Other tools, each run as a process of its own: python peers.py NAME ARGUMENT..."""

import sys
from pathlib import Path


def nifwrapper(*files):
    from nifwrapper import NIFParser

    for file in files:
        NIFParser().parser_turtle(Path(file).read_text("utf-8"))


if __name__ == "__main__":
    globals()[sys.argv[1]](*sys.argv[2:])
