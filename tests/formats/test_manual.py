"""The sample files in the pages on formats are read as those pages say."""

import re
from pathlib import Path

import pytest

import nifcat
from nifcat.rdf.namespaces import expand
from tests.support.basics import HEADER, ROOT

pytestmark = pytest.mark.usefixtures("here")


def read_page(name):
    return (ROOT / "docs" / name).read_text("utf-8")


def list_samples(page):
    return re.findall(r"^```(jsonl|csv|tsv|turtle)\n(.*?)^```", read_page(page), re.M | re.S)


@pytest.mark.parametrize("page", ["formats.md", "nif.md"])
def test_every_sample_is_read_without_a_repair(page):
    assert list_samples(page)
    for language, sample in list_samples(page):
        Path("in").write_text((HEADER if language == "turtle" else "") + sample, "utf-8")
        corpus = nifcat.read(Path("in").rename(f"in.{language}"))
        assert corpus.size and not corpus.repairs, sample


def test_the_sample_module_adds_a_dimension():
    Path("module.ttl").write_text(list_samples("vocabulary.md")[-1][1])
    assert nifcat.Vocabulary("module.ttl").dimensions[-1].label == "Fame"


@pytest.mark.parametrize("page", ["formats.md", "nif.md", "vocabulary.md"])
def test_every_term_that_a_page_names_is_in_the_ontology(page):
    named = re.findall(r"(?<!urn:)\bnifcat:\w+", read_page(page))
    assert set(map(expand, named)) <= set(nifcat.Vocabulary().terms())
