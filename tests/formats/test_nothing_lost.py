"""What nifcat writes comes back whole, also after other programs have had it."""

import collections.abc
import json
from datetime import datetime
from pathlib import Path

import openpyxl
import pandas
import pytest

import nifcat
from tests.support.basics import WIKI, run, spans

pytestmark = pytest.mark.usefixtures("here")

ROW = {"document": "d", "begin": 0, "end": 4, "link": "Oslo"}


def save(name, *rows, to=None):
    nifcat.write(nifcat.from_rows("set", rows), name, to)
    return name


def read_texts(name):
    return [document.text for document in nifcat.read(name).documents]


@pytest.mark.parametrize("text", ["Oslo " * 8001 + ".", "Oslo " * 3200 + "=1+1 ", "Oslo " * 3200])
def test_a_long_text_survives_pandas_and_a_note_in_the_margin(text):
    save("set.xlsx", ROW | {"text": text})
    with pandas.ExcelWriter("again.xlsx") as writer:
        for name, frame in pandas.read_excel("set.xlsx", sheet_name=None).items():
            frame.to_excel(writer, sheet_name=name)
    assert read_texts("again.xlsx") == [text]
    book = openpyxl.load_workbook("set.xlsx")
    book["Documents"].cell(2, book["Documents"].max_column + 1, "check this")
    book.save("noted.xlsx")
    assert read_texts("noted.xlsx") == [text]


def test_a_long_text_in_a_workbook_of_version_1_has_no_headings_for_its_pieces():
    book = openpyxl.Workbook()
    book.active.append(list(ROW))
    book.active.append(list(ROW.values()))
    documents = book.create_sheet("Documents")
    documents.append(["document", "text"])
    documents.append(["d", "Oslo " * 3200, "won.", "a note"])
    book.save("old.xlsx")
    assert read_texts("old.xlsx") == ["Oslo " * 3200 + "won."]


@pytest.mark.parametrize("name", ["set.csv", "set.xlsx", "set.parquet"])
def test_empty_and_unknown_texts_come_back(name):
    corpus = nifcat.from_rows("set", [ROW | {"text": "Oslo won"}])
    unknown = nifcat.Document("urn:unknown", None, [nifcat.Annotation(0, 4, WIKI + "Oslo")])
    corpus.documents += [nifcat.Document("urn:empty", ""), unknown]
    nifcat.write(corpus, name)
    texts = {document.id: document.text for document in nifcat.read(name).documents}
    assert texts == {"d": "Oslo won", "urn:empty": "", "urn:unknown": None}


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        ([ROW], [(None, None)]),
        ([ROW, ROW | {"link": "Rome"}], [(None, None), (None, None)]),
        ([ROW | {"link": "Oslo|Rome"}], [(None, 1), (None, 2)]),
        ([ROW | {"confidence": -1.0, "rank": 1}], [(-1, None)]),
    ],
)
def test_neleval_gets_no_confidence_that_the_set_lacks(rows, expected, monkeypatch):
    # neleval was written for a Python that still had collections.Sequence.
    monkeypatch.setattr(collections, "Sequence", collections.abc.Sequence, raising=False)
    from neleval.annotation import Annotation as NelevalAnnotation

    line = Path(save("set.neleval", *rows)).read_text()
    assert NelevalAnnotation.from_string(line).eid == "Oslo"
    assert [(a.confidence, a.rank) for a in nifcat.read("set.neleval").annotations()] == expected


@pytest.mark.parametrize("name", ["set.ttl", "set.nt"])
def test_a_text_that_could_not_be_read_back_is_not_written(name):
    with pytest.raises(nifcat.OutputError, match="over 16 MB"):
        save(name, ROW | {"text": "é" * 8_500_000})
    assert not Path(name).exists()
    assert read_texts(save(name, ROW | {"text": "é" * 8_380_000})) == ["é" * 8_380_000]


@pytest.mark.parametrize("date", ["11-Sep", "9/11/2001", "11.09.2001", "2001-09-11", "1.2E+07"])
def test_a_link_that_excel_made_into_a_date_stops_the_read(date):
    Path("set.csv").write_text(f"document,begin,end,link\nd,0,4,9/11\nd,5,9,{date}\n")
    assert "set.csv:3: a spreadsheet seems" in run("stats", "set.csv", status=2).stderr


def test_a_date_cell_in_a_workbook_stops_the_read():
    book = openpyxl.load_workbook(save("set.xlsx", ROW))
    sheet = book["Annotations"]
    link = sheet.cell(2, [cell.value for cell in sheet[1]].index("link") + 1)
    link.value, link.number_format = datetime(2001, 9, 11), "d-mmm"
    book.save("set.xlsx")
    assert "set.xlsx:2: a spreadsheet seems" in run("stats", "set.xlsx", status=2).stderr


def test_elevant_finds_the_predictions_and_the_answer_last():
    save("set.csv", ROW | {"text": "Oslo won", "link": "Q585|Q220"})
    run("convert", "set.csv", "--to", "simple-predictions", "-o", "a.jsonl")
    run("convert", "set.csv", "--predictions", "--to", "simple-jsonl", "-o", "b.jsonl")
    run("convert", "set.csv", "--to", "elevant-predictions", "-o", "c.jsonl")
    a, b, c = (json.loads(Path(f"{name}.jsonl").read_text()) for name in "abc")
    assert a == b
    assert (a["predictions"][-1]["entity_reference"], c["entity_mentions"][-1]["id"]) == (
        "Q585",
    ) * 2
    assert nifcat.evaluate([ROW | {"link": "Q585"}], "c.jsonl").score().f1 == 1


def test_elevant_gets_q_numbers_for_titles():
    save("set.csv", ROW | {"text": "Oslo won"}, ROW | {"begin": 1, "link": "Slo"})
    convert = "convert", "set.csv", "--to", "elevant-predictions", "-o", "out.jsonl"
    assert "compares only Q-numbers" in run(*convert).stderr
    Path("same.csv").write_text("Oslo,Q585\n")
    assert (
        "No Wikidata item is known for 1 article" in run(*convert, "--same-as", "same.csv").stderr
    )
    assert spans(nifcat.read("out.jsonl"))[0] == (0, 4, "http://www.wikidata.org/entity/Q585")
