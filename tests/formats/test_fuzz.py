"""Damaged files give a result or a clear error. NIFCAT_EXAMPLES=5000 makes this a long run."""

import os
import random
import re
from pathlib import Path

import pytest

import nifcat
from nifcat.datasets.examples import EXAMPLE

ROUNDS = int(os.environ.get("NIFCAT_EXAMPLES", 40))
BITS = [
    b'"',
    b"'",
    b"<",
    b">",
    b"\\",
    b",",
    b";",
    b"\t",
    b"\n",
    b"\r",
    b" ",
    b"#",
    b"%",
    b"{",
    b"}",
    b"[",
    b"]",
]
BITS += [
    b"-1",
    b"0",
    b"9" * 30,
    b"1e999",
    b"NaN",
    b"null",
    b"[]",
    b'""',
    b"_:b",
    b"\0",
    b"\xff",
    b"\\ud800",
]
BITS += [
    "😀²٣".encode(),
    b"NIL",
    b"nif:broaderContext",
    b"nif:annotationUnit",
    b"nif:isString",
    b"true",
]
TOKENS = {
    "conll": "-DOCSTART- (1)\nNew\tB\tNew York\tNew_York\nYork\tI\tNew York\tNew_York\n\nwon\n",
    "hipe": "TOKEN\tNE-COARSE-LIT\tNEL-LIT\tMISC\n# hipe2022:document_id = a\nNew\tB-loc\tQ60\t_\n"
    "York\tI-loc\tQ60\tEndOfSentence\n",
}


def damaged(content, rng):
    for _ in range(rng.choice([1, 1, 2, 4])):
        tokens = list(re.finditer(rb'"[^"\n]*"|<[^>\n]*>|[\w:.-]+|\W', content))
        if not tokens:
            break
        at, other = rng.choice(tokens), rng.choice(tokens)
        alike = rng.choice([token for token in tokens if token[0][:1] == at[0][:1]])
        begin, end = rng.choice([at.span(), at.span(), (rng.randint(*at.span()),) * 2])
        new = rng.choice([b"", other[0], alike[0], alike[0], rng.choice(BITS), rng.choice(BITS)])
        content = content[:begin] + new + content[end:] * (rng.random() > 0.02)
    return content


def sizes(corpus):
    (counted,) = nifcat.stats(corpus)
    return counted.documents, counted.mentions, counted.annotations, counted.categories


@pytest.mark.parametrize(
    "format", ["turtle", "ntriples", "rdfxml", "jsonld", "jsonl", "csv", "xlsx", "neleval", *TOKENS]
)
def test_damage_never_gives_a_traceback_or_a_count_that_changes(here, format):
    if format in TOKENS:
        Path("clean").write_text(TOKENS[format])
    else:
        corpus = nifcat.read(EXAMPLE / "gold.ttl")
        corpus.documents = corpus.documents[-1:]
        corpus.documents[0].annotations[5:] = []
        corpus.documents[0].annotations[0].confidence = corpus.documents[0].annotations[
            1
        ].degree = 0.5
        nifcat.write(corpus, "clean", format)
    clean, read = Path("clean").read_bytes(), 0
    for seed in range(ROUNDS):
        print("seed", seed)
        Path("in").write_bytes(damaged(clean, random.Random(seed)))
        try:
            if not seed % 4:
                nifcat.format_findings(nifcat.validate("in", format=format))
            corpus = nifcat.read("in", format=format, keep_going=bool(seed % 2))
        except nifcat.InputError:
            continue
        read += 1
        nifcat.write(corpus, "out.nt")
        again = nifcat.read("out.nt", keep_going=bool(seed % 2))
        assert (sizes(again), again.unplaced) == (sizes(corpus), corpus.unplaced)
        if not any(d.covers(a) for d in corpus.documents for a in d.annotations):
            continue
        settings = nifcat.Settings(measure="recognition")
        score = nifcat.evaluate(corpus, again, settings=settings).scores[-1]
        # A mention that could not be placed is missed on one side, and wrong on the other.
        assert score.correct > 0
        assert score.gold == score.predicted == score.correct + corpus.unplaced
    assert read or format == "xlsx"
