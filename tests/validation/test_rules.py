"""Each rule on its fixtures, and the fast engine against pySHACL."""

import random
import re
import shutil
from dataclasses import replace
from pathlib import Path

import pyshacl
import pytest
import rdflib
from rdflib.plugins.sparql import processor

import nifcat
from nifcat.datasets.examples import EXAMPLE
from nifcat.rdf.namespaces import PREFIXES, expand_term
from nifcat.runtime.resources import ONTOLOGY
from nifcat.sparql import embedded
from nifcat.validation import checks, overlap_groups, rules, windows
from nifcat.validation.compiler import compile_shape
from nifcat.validation.rules import load_shapes, read_shapes_text
from nifcat.validation.stand_ins import StandIn, read_stand_in
from tests.support.basics import HEADER, ROOT, context, mention, save
from tests.validation.rule_fixtures import FIXTURES, GOOD

pytestmark = pytest.mark.usefixtures("here")
PARSED = {}


@pytest.fixture(autouse=True)
def parse_each_query_once(monkeypatch):
    """pySHACL has rdflib parse a query anew for every focus node, which would take minutes."""
    parse, translate = processor.parseQuery, processor.translateQuery

    def translated(text, *arguments):
        if text not in PARSED:
            PARSED[text] = translate(parse(text), *arguments)
        return PARSED[text]

    monkeypatch.setattr(processor, "parseQuery", lambda text: text)
    monkeypatch.setattr(processor, "translateQuery", translated)


def findings(path, **chosen):
    """The findings of the fast engine, once pySHACL has been seen to give the same."""
    fast, reference = (
        [
            (f.rule, f.severity, f.line, re.sub(r"^_:.*", "_", f.node or ""), f.message)
            for f in nifcat.validate(path, checks=nifcat.Checks(engine=engine, **chosen)).findings
        ]
        for engine in ("sparql", "pyshacl")
    )
    assert set(fast) ^ set(reference) == set()
    assert len(fast) == len(reference)
    return fast


def test_every_rule_has_fixtures_and_compiles():
    assert set(FIXTURES) == set(load_shapes()) - {"vocabulary-missing", "unreadable-row"}
    for shape in load_shapes().values():
        assert shape.rule.summary and shape.rule.remedy and shape.get("sh:message")
        assert compile_shape(shape) or not shape.has_target
        reads_a_text = re.search(r"\?\w+ nif:isString", shape.get("sh:select") or "")
        assert bool(reads_a_text) == (read_stand_in(shape) is StandIn.WINDOW)


@pytest.mark.parametrize("rule", FIXTURES)
def test_a_rule_passes_one_fixture_and_fails_the_other(rule):
    chosen = {"require_categories": rule == "categories-required"}
    passing, failing = (findings(save("in.ttl", text), **chosen) for text in FIXTURES[rule])
    assert [f for f in passing if f[0] == rule or f[1] != "info"] == []
    assert rule in [finding[0] for finding in failing]


@pytest.mark.parametrize(
    "rule", [name for name, s in load_shapes().items() if read_stand_in(s) is StandIn.WINDOW]
)
def test_the_smallest_windows_give_the_findings_of_the_whole_text(rule, monkeypatch):
    monkeypatch.setattr(windows, "LONG_TEXT", 0)
    monkeypatch.setattr(windows, "STEP", 1)
    for text in FIXTURES[rule]:
        findings(save("in.ttl", text))


@pytest.mark.parametrize("with_vocabulary", [True, False])
def test_another_engine_runs_the_shapes_as_they_are(with_vocabulary):
    data = rdflib.Graph().parse(data=HEADER + GOOD)
    ontology = rdflib.Graph().parse(ONTOLOGY) if with_vocabulary else None
    shapes = rdflib.Graph().parse(data=read_shapes_text())
    conforms, _, text = pyshacl.validate(data, shacl_graph=shapes, ont_graph=ontology)
    assert (conforms, "vocabulary-missing" in text) == (with_vocabulary, not with_vocabulary)


@pytest.mark.parametrize(
    ("own", "message"),
    [(":Obscure", None), (":Obscure, :Famous", "one category for fame"), ("", "found none")],
)
def test_another_engine_sees_a_module_in_the_data(own, message):
    module = """
        :Fame a nifcat:Dimension ; rdfs:label "Fame" .
        :Obscure rdfs:subClassOf nifcat:Annotation ; nifcat:dimension :Fame .
        :Famous rdfs:subClassOf nifcat:Annotation ; nifcat:dimension :Fame .
    """
    corpus = GOOD + (f":m0-6 a {own} ." if own else "")
    data = rdflib.Graph().parse(data=ONTOLOGY.read_text("utf-8") + HEADER + module + corpus)
    shapes = rdflib.Graph().parse(data=read_shapes_text())
    conforms, _, text = pyshacl.validate(data, shacl_graph=shapes)
    assert message in text if message else conforms


def corrupt(lines, rng):
    """Drop, copy or alter one triple."""
    at = rng.randrange(len(lines))
    subject, predicate, _ = lines[at]
    same = [line[2] for line in lines if line[1] == predicate]
    odd = ['"x"', '"7"', "-1", "2.5", "9999", "<http://example.org/else>", "[]"]
    odd += [expand_term("fel:ProForm"), expand_term("el:Olp-Minimal"), expand_term("fel:Typo")]
    new = subject, predicate, rng.choice(rng.choice([same, same, odd]))
    lines[at : at + 1] = rng.choice([[], [new], [new], [lines[at], new]])


@pytest.mark.parametrize("seed", range(12))
def test_both_engines_agree_on_random_corruptions(seed, monkeypatch):
    rng = random.Random(seed)
    if seed % 2:
        monkeypatch.setattr(embedded, "BATCH", 3)
        monkeypatch.setattr(windows, "LONG_TEXT", 20)
        monkeypatch.setattr(windows, "STEP", seed)
        monkeypatch.setattr(overlap_groups, "GROUP_SIZE", 2)
    corpus = nifcat.read(EXAMPLE / "gold.ttl")
    corpus.documents = [corpus.documents[seed % 3]]
    nifcat.write(corpus, "clean.nt")
    with Path("clean.nt").open(encoding="utf-8") as file:
        lines = [tuple(line[:-3].split(" ", 2)) for line in file if PREFIXES["nifcat"] not in line]
    for _ in range(40):
        corrupt(lines, rng)
    found = findings(save("in.ttl", *(" ".join(line) + " .\n" for line in lines)))
    assert len({finding[0] for finding in found}) >= 3


def test_the_rule_that_the_docs_show_works(here, monkeypatch):
    page = (ROOT / "docs/validation.md").read_text("utf-8")
    shutil.copytree(rules.SHAPES, "shapes")
    save("shapes/new.ttl", re.search(r"```turtle\n(.*?)```", page, re.S)[1])
    monkeypatch.setattr(rules, "SHAPES", here / "shapes")
    text = context("word " * 1000 + "New\nYork")
    load_shapes.cache_clear()
    try:
        found = findings(save("in.ttl", text, mention(5000, 5003, None), mention(5000, 5008, None)))
    finally:
        load_shapes.cache_clear()
    assert [f[2] for f in found if f[0] == "span-line-break"] == [4]


def test_a_shape_that_does_not_compile_goes_to_pyshacl(monkeypatch):
    shapes = dict(load_shapes())
    shape = shapes["one-text"]
    shapes["one-text"] = replace(
        shape, properties=shape.properties | {expand_term("sh:minLength"): ["1"]}
    )
    assert compile_shape(shapes["one-text"]) is None
    monkeypatch.setattr(checks, "load_shapes", lambda: shapes)
    validation = nifcat.validate(save("in.ttl", FIXTURES["one-text"][1]))
    assert "one-text" in [finding.rule for finding in validation.findings]
