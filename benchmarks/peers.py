"""Other tools, each run as a process of its own: python peers.py NAME ARGUMENT..."""

import collections.abc
import json
import sys
from contextlib import nullcontext
from pathlib import Path


def parse(*files):
    from pyoxigraph import parse

    for file in files:
        for _ in parse(path=file, lenient=True):
            pass


def nifwrapper(*files):
    from nifwrapper import NIFParser

    for file in files:
        NIFParser().parser_turtle(Path(file).read_text("utf-8"))


def pyshacl(data, shapes):
    from pyshacl import validate

    assert validate(data, shacl_graph=shapes, allow_warnings=True)[0]


def shacl_rust(data, shapes):
    from shacl_rust import validate_file

    assert validate_file(data, shapes, experimental_index=True)["conforms"]


def pyshifty(data, shapes):
    from shifty import validate

    assert validate(Path(data), Path(shapes), infer=False)[0]


def neleval(*arguments):
    # It was written for a Python that still had this name.
    collections.Sequence = collections.abc.Sequence
    from joblib import parallel_config
    from neleval.__main__ import main

    # Forked workers inherit the name above, and spawned ones would not.
    with parallel_config("multiprocessing") if "-j" in arguments else nullcontext():
        main(list(arguments))


def encoder(name, texts):
    """The same layers, on the same pieces, in batches of like length."""
    import torch
    from transformers import AutoModel, AutoTokenizer, logging

    logging.set_verbosity_error()
    tokenizer, model = (
        AutoTokenizer.from_pretrained(name),
        AutoModel.from_pretrained(name, num_hidden_layers=8),
    )
    pieces = sorted(json.loads(Path(texts).read_text()), key=len)
    with torch.inference_mode():
        for at in range(0, len(pieces), 16):
            model(**tokenizer(pieces[at : at + 16], padding=True, return_tensors="pt"))


if __name__ == "__main__":
    globals()[sys.argv[1]](*sys.argv[2:])
