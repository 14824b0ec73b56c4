"""The shapes' queries are run as written, and stay linear in one long book."""

import re
from collections import Counter
from dataclasses import replace

import pytest
from pyoxigraph import Literal, NamedNode, Store

import nifcat
from nifcat.rdf.namespaces import expand_term
from nifcat.rdf.terms import format_literal
from nifcat.sparql import embedded
from nifcat.validation import batches, checks, engine
from nifcat.validation.compiler import compile_shape
from nifcat.validation.rules import load_shapes
from tests.support.basics import context, mention, save
from tests.support.corpora import generate, write_plain_nif
from tests.validation.rule_fixtures import FIXTURES

pytestmark = pytest.mark.usefixtures("here")
COUNTED_STR = NamedNode("urn:test:str")
# SHACL itself gives these a meaning.
RESERVED = {"this", "value", "path"}


@pytest.fixture
def validate_counting(monkeypatch):
    """Validates a file, and counts the work: the calls of STR, and the characters they copy.

    Every rule that pairs spans or reads a text calls STR on each row that it considers.
    """
    work = Counter()

    def counted_str(term):
        work.update(calls=1, characters=len(term.value))
        return Literal(term.value)

    class CountingStore:
        def __init__(self):
            self.store = Store()

        def __getattr__(self, name):
            return getattr(self.store, name)

        def query(self, query):
            counted = re.sub(r"\bSTR\(", f"{COUNTED_STR}(", query)
            return self.store.query(counted, custom_functions={COUNTED_STR: counted_str})

    def validate(path):
        work.clear()
        return nifcat.validate(path).findings, dict(work)

    monkeypatch.setattr(engine, "Store", CountingStore)
    monkeypatch.setattr(embedded, "WORKERS", 1)
    return validate


def edit_shapes(monkeypatch, edit):
    """Apply `edit` to the query and the message of every SPARQL constraint."""
    shapes = {}
    for name, shape in load_shapes().items():
        constraint = dict(shape.constraint)
        for key in ("sh:select", "sh:message") if constraint else ():
            constraint[expand_term(key)] = [format_literal(edit(shape.get(key)))]
        shapes[name] = replace(shape, constraint=constraint)
    monkeypatch.setattr(checks, "load_shapes", lambda: shapes)
    return shapes


def write_book(size):
    """One document, in which every tenth mention has slipped by a character."""
    gold, _ = generate(size, per_document=size)
    (book,) = gold.documents
    for annotation in book.annotations[::10]:
        annotation.anchor = book.anchor(annotation)
        annotation.end += 1
    return write_plain_nif(gold, f"book-{size}.ttl")


def test_renaming_every_variable_changes_neither_findings_nor_work(validate_counting, monkeypatch):
    def rename(variable):
        name = variable[1]
        return f"?{name}" if name in RESERVED else f"?renamed_{name[::-1]}"

    files = [write_book(300), *(save(f"{rule}.ttl", bad) for rule, (_, bad) in FIXTURES.items())]
    before = [validate_counting(file) for file in files]
    shapes = edit_shapes(monkeypatch, lambda text: re.sub(r"[?$]([a-z]\w*)", rename, text))
    assert "?renamed_txet" in shapes["anchor-text"].get("sh:select")
    assert [validate_counting(file) for file in files] == before
    assert {"anchor-text", "overlap-category"} <= {finding.rule for finding in before[0][0]}


def measure_growth(validate_counting):
    """How many times each kind of work grows when a book gets twice as long."""
    short, long = (validate_counting(write_book(size))[1] for size in (150, 300))
    return {kind: long[kind] / short[kind] for kind in short}


def test_the_work_is_linear_in_the_length_of_a_book(validate_counting):
    assert max(measure_growth(validate_counting).values()) < 2.3


def test_without_stand_ins_the_findings_are_the_same_and_the_work_is_quadratic(
    validate_counting, monkeypatch
):
    findings = nifcat.validate(write_book(300)).findings
    monkeypatch.setattr(batches, "plan_window_swap", lambda *_: None)
    assert measure_growth(validate_counting)["characters"] > 3
    monkeypatch.setattr(batches, "swap_in_groups", lambda *_: None)
    assert measure_growth(validate_counting)["calls"] > 3
    assert nifcat.validate(write_book(300)).findings == findings


def test_every_query_is_run_as_it_is_written():
    for shape in load_shapes().values():
        if query := shape.get("sh:select"):
            assert query in compile_shape(shape)


@pytest.mark.parametrize("term", ["rule:near", "rule:windowStart"])
def test_a_query_that_does_not_allow_for_its_stand_in_is_an_error(monkeypatch, term):
    edit_shapes(monkeypatch, lambda text: text.replace(term, "rule:other"))
    with pytest.raises(ValueError, match=f"must both declare rule:standIn .* and use {term}"):
        nifcat.validate(save("in.ttl", FIXTURES["anchor-text"][0]))


@pytest.mark.parametrize("rule", ["anchor-text", "overlap-category"])
def test_a_shape_that_does_not_declare_its_stand_in_is_an_error(monkeypatch, rule):
    monkeypatch.delitem(load_shapes()[rule].properties, expand_term("rule:standIn"))
    with pytest.raises(ValueError, match=f"the shape {rule} must both declare"):
        nifcat.validate(save("in.ttl", FIXTURES["anchor-text"][0]))


def test_a_text_is_checked_even_if_escaping_would_make_it_too_long_to_parse():
    save("in.ttl", ':doc nif:isString """Lisbon', "\t" * 9_000_000, '""" .', mention(0, 6, "Porto"))
    assert "anchor-text" in [finding.rule for finding in nifcat.validate("in.ttl").findings]


@pytest.mark.parametrize("suffix", ["@pt", "@ar--rtl", "^^xsd:token"])
def test_a_text_keeps_its_language_or_datatype(suffix):
    save("in.ttl", context("Lisbon"), context("Lisbon", more=suffix), mention(0, 6, "Lisbon"))
    assert [f.rule for f in nifcat.validate("in.ttl").findings][:1] == ["one-text"]
