"""NIF from other producers."""

import pytest
import rdflib

import nifcat
from tests.support.basics import table

NEEDS = {
    "kore50-dywc-wikidata.ttl": ({"encoding": "latin-1"}, "--encoding"),
    "oke2015-t1-eval.ttl": ({"keep_going": True}, "several anchors"),
    "spotlight-gerbil.ttl": ({"keep_going": True}, "is not in the data"),
}


def readable(data):
    rows = [row for row in table(data / "wild/EXPECTED.tsv") if row["links"]]
    assert len(rows) == 19
    return [(row, NEEDS.get(row["file"], ({}, ""))[0]) for row in rows]


def test_every_file_gives_its_number_of_links(data):
    for row, options in readable(data):
        (found,) = nifcat.stats(data / "wild" / row["file"], **options)
        assert found.annotations == int(row["links"]), row["file"]


@pytest.mark.parametrize("name", NEEDS)
def test_a_defect_with_no_provable_reading_stops(data, name):
    with pytest.raises(nifcat.InputError, match=NEEDS[name][1]) as raised:
        nifcat.read(data / "wild" / name)
    assert raised.value.place.line > 1


def test_a_missing_dot_is_located(data):
    with pytest.raises(nifcat.InputError, match=r"wikilex.ttl:91: .*dot"):
        nifcat.read(data / "wild/nlp2rdf-wikilex.ttl")


@pytest.mark.parametrize(
    ("name", "repairs"),
    [
        ("kore50-gerbil.ttl", {"UTF-8 bytes": 5}),
        ("kore50-datahub.ttl", {"escaped quotes": 82}),
        ("dbpedia-textext-obama.ttl", {"moved": 6}),
        ("istex-test.ttl", {}),
    ],
)
def test_offsets_get_the_right_explanation(data, name, repairs):
    corpus = nifcat.read(data / "wild" / name)
    assert corpus.repairs == repairs
    assert not any(annotation.anchor for annotation in corpus.annotations())


def test_conversion_is_strict_stable_and_keeps_every_link(data, here):
    for row, options in readable(data):
        nifcat.convert(data / "wild" / row["file"], "once.ttl", **options)
        again = nifcat.convert("once.ttl", "twice.nt", keep_going=row["file"].startswith("oke"))
        nifcat.convert("twice.nt", "thrice.ttl", keep_going=True)
        assert again.corpus.size == int(row["links"]), row["file"]
        assert (here / "once.ttl").read_text() == (here / "thrice.ttl").read_text(), row["file"]


@pytest.mark.parametrize("name", ["lynx-nl.ttl", "nif21-spec-example.ttl", "freme-ner-nif21.ttl"])
def test_conversion_keeps_every_foreign_value(data, here, name):
    nifcat.convert(data / "wild" / name, "out.ttl")
    before, after = (rdflib.Graph().parse(path) for path in (data / "wild" / name, "out.ttl"))
    foreign = {
        (predicate, value)
        for _, predicate, value in before
        if "nif-core#" not in predicate + value and not isinstance(value, rdflib.BNode)
        if "#offset_" not in value
    }
    assert foreign and foreign <= set(after.predicate_objects())


def test_local_entities_follow_the_files_own_same_as(data):
    corpus = nifcat.read(data / "wild/oke2015-t1-eval.ttl", keep_going=True)
    followed = {corpus.followed(annotation.link) for annotation in corpus.annotations()}
    assert "http://dbpedia.org/resource/Harvard_Medical_School" in followed
