"""nifcat beside the best other tool for the same job."""

import json
import os
import time
from pathlib import Path

import nifcat
from benchmarks.harness import DATA, GOLD, NIFCAT, PEER, SYSTEMS, call, compare, process
from nifcat.annotation.suggesting.encoder import DEFAULT_ENCODER
from nifcat.annotation.suggesting.examples import LONGEST_PASSAGE
from nifcat.corpus.passages import cut_into_pieces
from nifcat.runtime.resources import ONTOLOGY
from nifcat.sparql.endpoint import find_write_urls
from nifcat.validation.rules import read_shapes_text
from tests.support.corpora import generate, write_plain_nif
from tests.support.servers import CREDENTIALS, PROGRAMS, http_server, triplestore


def evaluate():
    theirs = process(*PEER, "nifwrapper", *sorted(DATA.glob("paper/**/*.ttl")))
    command = process(*NIFCAT, "evaluate", GOLD, *SYSTEMS)
    api = call(lambda: nifcat.evaluate(GOLD, *SYSTEMS))
    compare("`evaluate`, the paper's table", command, "nifwrapper, parsing only", theirs, 5)
    compare("The same from Python", api, "nifwrapper, parsing only", theirs, 5)


def validate():
    Path("shapes.ttl").write_text(read_shapes_text(), "utf-8")
    for size, peer, target in (
        (100, "pyshacl", 100),
        (50_000, "pyshifty", 3),
        (50_000, "shacl_rust", 3),
    ):
        data = Path(write_plain_nif(generate(size)[0], "gold.ttl"))
        Path("with-vocabulary.ttl").write_bytes(ONTOLOGY.read_bytes() + data.read_bytes())
        theirs = process(*PEER, peer, "with-vocabulary.ttl", "shapes.ttl")
        compare(f"`validate`, {size:,}", process(*NIFCAT, "validate", data), peer, theirs, target)


def publish():
    os.environ.update(CREDENTIALS)
    dump = Path("gold.ttl")
    nifcat.write(generate(5000)[0], dump)
    for kind in PROGRAMS:
        with triplestore(kind) as url:
            login = ["--digest", "--user", ":".join(CREDENTIALS.values())] * (kind == "virtuoso")
            target = f"{find_write_urls(url, kind)[1]}?graph=urn:benchmark:curl"
            sending = ["-X", "PUT", "-H", "Content-Type: text/turtle", "--data-binary", f"@{dump}"]
            theirs = process("curl", "--silent", "--fail", *login, *sending, target)
            ours = process(*NIFCAT, "publish", dump, "--endpoint", url)
        compare(f"`publish` to {kind}, 5,000", ours, "curl PUT of the dump", theirs, 1 / 1.5)


def tsv():
    for corpus in generate(225_000):
        for document in corpus.documents:
            document.annotations = [
                alternatives[0] for alternatives in document.mentions().values()
            ]
        nifcat.write(corpus, f"{corpus.name}.tsv", "neleval")
    theirs = process(
        *PEER, "neleval", "evaluate", "-m", "strong_all_match", "-g", "gold.tsv", "system.tsv"
    )
    ours = process(*NIFCAT, "evaluate", "gold.tsv", "system.tsv")
    compare("`evaluate`, 200,000 mentions in TSV", ours, "neleval", theirs, 1)


def explain():
    plain = process(*NIFCAT, "evaluate", GOLD, *SYSTEMS)
    compare(
        "`report`, the paper's data",
        process(*NIFCAT, "report", GOLD, *SYSTEMS),
        "plain `evaluate`",
        plain,
        1 / 8,
    )
    for name, sets in (
        ("the paper's 36", nifcat.read_all([GOLD, SYSTEMS[-1]])),
        ("1,000", generate(25_000)),
    ):
        for corpus, file in zip(sets, ("truth.tsv", "answers.tsv"), strict=True):
            nifcat.write(corpus, file, "neleval")
        options = "-m", "strong_all_match", "-n", 10_000, "-j", -1, "-g", "truth.tsv"
        theirs = process(*PEER, "neleval", "confidence", *options, "answers.tsv")
        ours = process(*NIFCAT, "evaluate", "truth.tsv", "answers.tsv", "--intervals")
        compare(f"10,000 resamples of {name} documents", ours, "neleval confidence", theirs, 2)


def categorize():
    name = os.environ.get("NIFCAT_ENCODER", DEFAULT_ENCODER)
    texts = {document.iri: document.text for document in nifcat.read(GOLD).documents}
    for source in ("wild/n3-news-100.nt", "paper/systems/TagME", "benchmarks/hipe/gold"):
        corpus = nifcat.read(DATA / source)
        for document in corpus.documents:
            document.text = document.text or texts[document.iri]
        nifcat.write(corpus, "plain.jsonl")
        pieces = [
            d.text[begin:end]
            for d in corpus.documents
            for begin, end in cut_into_pieces(d.text, 0, len(d.text), LONGEST_PASSAGE)
            if any(begin <= annotation.begin < end for annotation in d.annotations)
        ]
        Path("texts.json").write_text(json.dumps(pieces))
        theirs = process(*PEER, "encoder", name, "texts.json")
        ours = process(*NIFCAT, "categorize", "plain.jsonl", "-o", "out.ttl", "--model", name)
        job = f"`categorize`, {corpus.size:,} annotations"
        compare(job, ours, "the encoder alone", theirs, 1 / 1.3)


def link():
    def slow(_):
        time.sleep(0.1)
        return 200, '{"@text": ""}'

    os.environ["NIFCAT_CACHE"] = "cache"
    nifcat.write(generate(5000)[0], "texts.jsonl")
    with http_server(slow) as url:
        command = (
            *NIFCAT,
            "link",
            "texts.jsonl",
            "--with",
            "spotlight",
            "--url",
            url,
            "--fresh",
            "-o",
            "out.ttl",
        )
        one, eight = (process(*command, "--workers", workers) for workers in (1, 8))
    compare("`link`, 200 texts at 100 ms, 8 workers", eight, "1 worker", one, 6)


SECTIONS = [evaluate, validate, publish, tsv, explain, categorize, link]
