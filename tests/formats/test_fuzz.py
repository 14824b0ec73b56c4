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
SAMPLES = {
    "conll": "-DOCSTART- (1)\nNew\tB\tNew York\tNew_York\nYork\tI\tNew York\tNew_York\n\nwon\n",
    "hipe": "TOKEN\tNE-COARSE-LIT\tNEL-LIT\tMISC\n# hipe2022:document_id = a\nNew\tB-loc\tQ60\t_\n"
    "York\tI-loc\tQ60\tEndOfSentence\n",
    "conll of ZELDA": "-DOCSTART-\n\n# a\nNew\tB-1\tB-New_York\nYork\tI-1\tI-New_York\n",
    "markup": "[New York](New York City) beat [[Boston|the Sox]] and { Reds } [ Cincinnati ].",
    "pubtator": "1|t|Gout\n1|a|and flu\n1\t0\t4\tGout\tDisease\tMESH:D006073\n"
    "1\t9\t12\tflu\tDisease\t-1\n1\tCID\tD1\tD2\n",
    "bioc": "<collection><document><id>1</id><passage><offset>0</offset><text>Gout</text>"
    '<annotation id="1"><infon key="identifier">MESH:D006073</infon>'
    '<location offset="0" length="4"/><text>Gout</text></annotation></passage></document>'
    "</collection>",
    "brat": "T1\tCITY 0 4\tOslo\nT2\tCITY 9 13\tRome\nN1\tReference T1 Wikidata:Q585\tOslo\n",
    "jsonl of ZELDA": '{"id": 1, "text": "Oslo", "index": [[0, 4]], "wikipedia_titles": ["Oslo"]}',
    "jsonl of KILT": '{"id": 1, "input": "[START_ENT] Oslo [END_ENT] won", '
    '"output": [{"answer": "Oslo", "provenance": [{"title": "Oslo"}]}]}',
    "jsonl of BLINK": '{"context_left": "In", "mention": "Oslo", "context_right": "it snows", '
    '"query_id": "a:0", "Wikipedia_title": "Oslo"}',
    "jsonl of rows": '{"text": "Oslo, Oslo", "mention": "Oslo", "occurrence": 2, "link": "Oslo"}',
    "jsonl of quotes": '{"text": "In Oslo", "predictions": [{"mention": "Oslo", "entity": "Q1"}]}',
    "jsonl of markup": '{"id": 1, "text": "In Oslo", "output": "In [Oslo](Oslo)."}',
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
    "format",
    [
        "turtle",
        "ntriples",
        "rdfxml",
        "jsonld",
        "jsonl",
        "csv",
        "xlsx",
        "parquet",
        "neleval",
        *SAMPLES,
    ],
)
def test_damage_never_gives_a_traceback_or_a_count_that_changes(here, format):
    if format in SAMPLES:
        Path("clean").write_text(SAMPLES[format])
        format = format.split()[0]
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
    assert read or format in ("xlsx", "parquet")
