"""Each real sample has the mentions that a few independent lines count, and scores 1 on itself."""

import json
import re
from itertools import pairwise
from xml.etree import ElementTree

import pytest

import nifcat


def read_lines(path):
    return [json.loads(line) for line in path.read_text("utf-8").splitlines()]


def count_zelda(path):
    return sum(len(line["index"]) for line in read_lines(path))


def count_zelda_tags(path):
    tags = [f"{line}\tO".split("\t")[1] for line in path.read_text("utf-8").splitlines()]
    return sum(tag != "O" and tag != f"I{before[1:]}" for before, tag in pairwise(tags))


def count_matches(pattern):
    return lambda path: len(set(re.finditer(pattern, path.read_text("utf-8"), re.M)))


def count_bioc(path):
    return len(ElementTree.parse(path).findall(".//annotation"))


def count_brat(path):
    references = re.findall(
        r"^N\d+\t\S+ (T\d+)", (path / "119336_text.ann").read_text("utf-8"), re.M
    )
    return len(set(references))


SAMPLES = {
    "zelda-tweeki.jsonl": (count_zelda, None),
    "zelda-tweeki.conll": (count_zelda_tags, None),
    "aida-conll.tsv": (count_matches(r"^[^\t\n]+\tB\t"), None),
    "kilt-ace2004.excerpt.jsonl": (lambda path: len(read_lines(path)), None),
    "blink-ace2004.excerpt.jsonl": (lambda path: len(read_lines(path)), None),
    "pubtator-cdr.txt": (count_matches(r"^\d+\t\d+\t\d+\t"), "mesh"),
    "bioc-ncbi.xml": (count_bioc, "mesh"),
    "brat-nerel": (count_brat, None),
}


@pytest.mark.parametrize("name", SAMPLES)
def test_a_sample_has_its_mentions_and_scores_1_on_itself(data, here, name):
    path, (count, kb) = data / "formats" / name, SAMPLES[name]
    corpus = nifcat.read(path, kb=kb)
    assert not corpus.repairs
    assert all(document.text for document in corpus.documents)
    nifcat.write(corpus, "copy.ttl")
    nifcat.write(corpus, "copy.csv")
    evaluation = nifcat.evaluate(path, f"same={path}", "nif=copy.ttl", "sheet=copy.csv", kb=kb)
    for system in evaluation.systems:
        score = evaluation.score(system)
        assert score.gold == score.predicted == score.correct == count(path)


def test_the_two_forms_of_zelda_agree(data):
    forms = (data / "formats" / f"zelda-tweeki.{form}" for form in ("jsonl", "conll"))
    score = nifcat.evaluate(*forms).score()
    # The JSONL file cuts four of the other file's mentions in two.
    assert (score.gold, score.predicted, score.correct) == (860, 860 - 4, 860 - 8)


@pytest.mark.parametrize(("name", "key"), [("kilt", "meta"), ("blink", None)])
def test_the_span_of_a_line_has_the_words_of_its_mention(data, name, key):
    path = data / "formats" / f"{name}-ace2004.excerpt.jsonl"
    stated = [(line[key] if key else line)["mention"] for line in read_lines(path)]
    assert [d.anchor(d.annotations[0]) for d in nifcat.read(path).documents] == stated


@pytest.mark.parametrize("name", ["pubtator-cdr.txt", "bioc-ncbi.xml"])
def test_bare_ids_are_never_titles(data, name):
    with pytest.raises(nifcat.InputError, match="--kb mesh"):
        nifcat.read(data / "formats" / name)
    bases = nifcat.read(data / "formats" / name, kb="mesh").knowledge_bases()
    assert "id.nlm.nih.gov" in bases
    assert bases <= {"id.nlm.nih.gov", "omim.org"}
