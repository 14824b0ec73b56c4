"""Ids that are no Wikipedia titles, and the biomedical formats that use them."""

from pathlib import Path

import pytest
from bioc import biocjson, biocxml

import nifcat
from nifcat.corpus.links import NIL, normalize_link, parse_kb, parse_link
from tests.support.basics import WIKI, spans

pytestmark = pytest.mark.usefixtures("here")
MESH = "http://id.nlm.nih.gov/mesh/"


@pytest.mark.parametrize(
    ("written", "kb", "link"),
    [
        ("MESH:D003920", "en", MESH + "D003920"),
        ("D003920", "MeSH", MESH + "D003920"),
        ("OMIM:312920", "mesh", "https://omim.org/entry/312920"),
        ("GO_0008150", "go", "http://purl.obolibrary.org/obo/GO_0008150"),
        ("2988507.0", "geonames", "https://sws.geonames.org/2988507/"),
        ("/m/03spz", "freebase", "http://rdf.freebase.com/ns/m.03spz"),
        ("ACME:p1234", "en", "urn:nifcat:kb:acme/p1234"),
        ("p1234", "acme", "urn:nifcat:kb:acme/p1234"),
        ("a b", "https://example.org/id", "https://example.org/id/a%20b"),
        ("Q1", "mesh", "http://www.wikidata.org/entity/Q1"),
        ("Berlin", "dewiki", "https://de.wikipedia.org/wiki/Berlin"),
        *((title, "en", WIKI + title) for title in ("CS:GO", "E:60", "Re:Zero", "Gene:_A_Life")),
    ],
)
def test_what_a_written_link_means(written, kb, link):
    assert parse_link(written, parse_kb(kb)) == link


@pytest.mark.parametrize("written", ["-1", "-1.0", "MESH:-1", "Wikidata:NULL", "CUI-less"])
def test_further_spellings_of_nil(written):
    assert normalize_link(parse_link(written)) == NIL


def test_a_few_titles_that_are_numbers_need_no_option():
    rows = [{"document": "d", "begin": n, "end": n + 1, "link": t} for n, t in enumerate("3AB")]
    assert nifcat.from_rows("films", rows).size == 3
    with pytest.raises(nifcat.InputError, match="--kb"):
        nifcat.from_rows("films", rows[:1])
    assert spans(nifcat.from_rows("films", rows[:1], kb="en")) == [(0, 1, "3")]


def test_pubtator_with_several_ids_none_and_those_of_genes():
    mentions = [
        "0\t3\tp53\tGene\t7157",
        "7\t22\tgout and asthma\tDisease\tMESH:D006073|MESH:D001249\tgout|asthma",
        "4\t6\tin\tOther",
    ]
    Path("a.txt").write_text(
        "1|t|p53\n1|a|in gout and asthma\n" + "\n".join(f"1\t{m}" for m in mentions)
    )
    corpus = nifcat.read("a.txt")
    assert spans(corpus) == [
        (0, 3, "https://www.ncbi.nlm.nih.gov/gene/7157"),
        (7, 22, MESH + "D001249"),
        (7, 22, MESH + "D006073"),
    ]
    assert nifcat.evaluate(corpus, corpus, measure="recognition").score().correct == 3


def test_bioc_as_json_is_the_same_as_xml(data):
    xml = data / "formats/bioc-ncbi.xml"
    Path("same.json").write_text(biocjson.dumps(biocxml.loads(xml.read_text("utf-8"))))
    assert nifcat.evaluate(xml, "same.json", kb="mesh").score().f1 == 1


def test_bioc_opens_no_other_file():
    Path("secret").write_text("Gout")
    Path("a.xml").write_text(
        '<!DOCTYPE collection [<!ENTITY x SYSTEM "secret">]><collection><document><id>1</id>'
        "<passage><offset>0</offset><text>&x;</text></passage></document></collection>"
    )
    with pytest.raises(nifcat.InputError, match="not a valid BioC"):
        nifcat.read("a.xml")


def test_a_brat_folder_with_windows_line_ends_and_a_mention_in_pieces(notices):
    Path("set").mkdir()
    Path("set/a.txt").write_bytes(b"Hello\r\nNorth and South Korea")
    Path("set/a.ann").write_text(
        "N1\tReference T1 Wikipedia:North Korea\tx\nT1\tGPE 6 11;22 27\tNorth Korea\n"
        "T2\tGPE 16 27\tSouth Korea\nN2\tReference T2 Wikipedia:South Korea\t\n"
    )
    [document] = nifcat.read("set").documents
    assert list(map(document.anchor, document.annotations)) == [
        "North and South Korea",
        "South Korea",
    ]
    assert (document.id, document.corpus, notices.text) == ("a", "set", "")
    with pytest.raises(nifcat.OutputError):
        nifcat.convert("set", "set/a.txt", "jsonl")


def test_a_note_beside_the_files_of_a_set_is_no_document(example, notices):
    Path("systems/README.txt").write_text("See [the paper](https://example.org).")
    assert {d.corpus for d in nifcat.read("systems").documents}.isdisjoint({"systems"})
    assert "did not read README.txt" in notices.text
