"""A document is known by its corpus and its id."""

import json
from pathlib import Path

import pytest

import nifcat
from tests.support.basics import context, mention, save

pytestmark = pytest.mark.usefixtures("here")


def save_document_1(stem, suffix, link, text):
    """A file in the folder `set`, whose document 1 has one link."""
    path = Path("set", f"{stem}.{suffix}")
    path.parent.mkdir(exist_ok=True)
    if suffix == "ttl":
        stated = context(text, "<1>") if text else ""
        save(path, stated, mention(0, 4, None, f"wd:{link}", name="<1#char=0,4>", within="<1>"))
    elif suffix == "jsonl":
        labels = [{"span": [0, 4], "entity_id": link}]
        path.write_text(json.dumps({"id": 1, "text": text, "labels": labels}))
    elif text:
        path.write_text(f"document,begin,end,link,text\n1,0,4,{link},{text}\n")
    else:
        path.write_text(f"document,begin,end,link\n1,0,4,{link}\n")


def list_documents(corpus):
    return sorted(
        (d.corpus, d.id, d.text, [a.link[-2:] for a in d.annotations]) for d in corpus.documents
    )


@pytest.mark.parametrize("texts", [("Oslo!", "Rome!"), ("Oslo!", "Oslo!"), (None, None)], ids=str)
@pytest.mark.parametrize("suffixes", ["ttl ttl", "jsonl jsonl", "csv csv", "ttl csv"])
def test_two_files_that_each_have_a_document_1_are_not_fused(suffixes, texts):
    for arguments in zip("ab", suffixes.split(), ("Q1", "Q2"), texts, strict=True):
        save_document_1(*arguments)
    expected = [("a", "1", texts[0], ["Q1"]), ("b", "1", texts[1], ["Q2"])]
    assert list_documents(nifcat.read("set")) == expected


@pytest.mark.parametrize("suffix", ["ttl", "jsonl", "csv", "xlsx"])
def test_they_stay_apart_in_one_file(suffix):
    save_document_1("a", "csv", "Q1", "Oslo!")
    save_document_1("b", "csv", "Q2", "Rome!")
    before = nifcat.convert("set", f"out.{suffix}").corpus
    assert list_documents(nifcat.read(f"out.{suffix}")) == list_documents(before)


def test_they_stay_apart_in_a_format_with_no_corpora():
    save_document_1("a", "csv", "Q1", "Oslo")
    save_document_1("b", "csv", "Q2", "Rome")
    nifcat.convert("set", "out.tsv", "neleval")
    assert [len(document.annotations) for document in nifcat.read("out.tsv").documents] == [1, 1]


@pytest.mark.parametrize("suffix", ["ttl", "csv"])
def test_a_file_with_no_annotations_lends_its_texts(suffix):
    save_document_1("links", suffix, "Q1", None)
    save("set/texts.ttl", context("Oslo", "<1>"))
    (document,) = nifcat.read("set").documents
    assert (document.text, len(document.annotations)) == ("Oslo", 1)


def test_a_file_with_neither_texts_nor_annotations_keeps_its_documents():
    save_document_1("a", "jsonl", "Q1", None)
    Path("set/b.jsonl").write_text('{"id": 1, "predictions": []}')
    assert list_documents(nifcat.read("set")) == [("a", "1", None, ["Q1"]), ("b", "1", None, [])]


def test_an_absolute_iri_is_one_document_in_every_nif_file():
    save("set/a.ttl", context("Oslo Rome"), mention(0, 4, "Oslo"))
    save("set/b.ttl", mention(5, 9, "Rome"))
    (document,) = nifcat.read("set").documents
    assert len(document.annotations) == 2


def test_documents_with_other_ids_and_corpora_pair_by_text():
    row = {"text": "Oslo won", "mention": "Oslo", "link": "Q585"}
    gold, mine = (nifcat.from_rows(name, [row | {"document": name}]) for name in ("gold", "mine"))
    assert nifcat.evaluate(gold, mine).scores[-1].correct == 1


def test_a_whole_number_with_a_point_is_the_same_json_id():
    whole = {"id": 0.0, "span": [0, 9], "entity_id": "Q1"}
    part = {"id": 1.0, "span": [0, 4], "entity_id": "Q2", "parent": 0}
    Path("in.jsonl").write_text(json.dumps({"id": 7.0, "labels": [whole, part]}))
    (document,) = nifcat.read("in.jsonl").documents
    assert (document.id, len(document.annotations[1].part_of)) == ("7", 1)
