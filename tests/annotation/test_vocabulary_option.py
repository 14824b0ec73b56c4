"""`vocabulary=` applies to a set however it is given."""

import pytest

import nifcat
from tests.support.basics import save
from tests.validation.rule_fixtures import TEXT, lisbon

pytestmark = pytest.mark.usefixtures("here")


@pytest.fixture
def vocabulary():
    module = (
        ':Fame a nifcat:Dimension ; rdfs:label "Fame" ; nifcat:position 5 .',
        ':Obscure rdfs:label "Obscure" ; nifcat:dimension :Fame .',
    )
    return nifcat.Vocabulary(save("module.ttl", *module))


@pytest.fixture(params=["file", "corpus"])
def make_set(request):
    """Makes a set with the four usual categories. A corpus is read without the module."""

    def make(name):
        path = save(f"{name}.ttl", TEXT, lisbon())
        return nifcat.read(path) if request.param == "corpus" else path

    return make


def test_validate(make_set, vocabulary):
    findings = nifcat.validate(make_set("a"), vocabulary=vocabulary).findings
    assert [f.message for f in findings] == ["Expected a category for fame, found none."]


def test_categorize(make_set, vocabulary):
    assert nifcat.categorize(make_set("a"), vocabulary=vocabulary).vocabulary is vocabulary


def test_merge(make_set, vocabulary):
    merged = nifcat.merge(make_set("a"), make_set("b"), vocabulary=vocabulary)
    assert merged.corpus.vocabulary is vocabulary
    assert "Fame" in merged.alphas
