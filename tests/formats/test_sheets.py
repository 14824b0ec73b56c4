from pathlib import Path

import openpyxl
import pytest

import nifcat
from tests.support.basics import FEL, run, run_json, spans

pytestmark = pytest.mark.usefixtures("here")
CLEAN = (
    "document,begin,end,mention,link,confidence,text\n"
    'a,0,5,Évora,Évora,0.5,"Évora, a\ntown; Faro"\n'
    "a,15,19,Faro,Faro,0.25,\n"
)
SEMICOLONS = (
    "Doc ID;Entity;Score;Start;END;Surface form;Text\n"
    'a;Évora;0,5;0;5;Évora;"Évora, a\ntown; Faro"\n'
    "a; Faro ;25%;15,0;19;Faro;\n"
)


def read(content, name="in.csv", **options):
    Path(name).write_bytes(content.encode() if isinstance(content, str) else content)
    return nifcat.read(name, **options)


@pytest.mark.parametrize(
    "content",
    [
        SEMICOLONS,
        CLEAN.encode("utf-8-sig"),
        CLEAN.encode("utf-16"),
        CLEAN.replace("\n", "\r\n").encode("cp1252"),
        'My "corpus, v2\n\n' + CLEAN.replace("\na,15", "\n,,,,,,\n\na,15") + "\n",
        "sep=;\n" + SEMICOLONS,
    ],
)
def test_a_file_as_people_save_it_equals_a_clean_one(content):
    assert read(content).documents == read(CLEAN).documents
    assert spans(read(content)) == [(0, 5, "Évora"), (15, 19, "Faro")]


def test_a_mention_in_another_unicode_form_fits_its_text():
    (document,) = read("text,begin,end,mention,link\nÉvora won,0,5,E\u0301vora,Évora\n").documents
    assert document.anchor(document.annotations[0]) == "Évora"


def test_a_text_column_that_holds_the_mentions_is_recognised():
    (document,) = read("doc,start,end,text,entity\na,3,7,Faro,Faro\na,9,14,Porto,Porto\n").documents
    assert (document.text, [a.anchor for a in document.annotations]) == (None, ["Faro", "Porto"])


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (CLEAN.replace("15,19", "x,19"), "in.csv:4: begin and end must be"),
        (CLEAN.replace("15,19", "15.000,19"), "in.csv:4: begin and end must be"),
        (CLEAN.replace("Faro,Faro", "Faro,"), "in.csv:4: this row has no link"),
        (CLEAN.replace("0.25,", "0,25,x"), "in.csv:4: this row has more cells"),
        (CLEAN.replace("0.25", "high"), "in.csv:4: the confidence 'high' is not a number"),
        (CLEAN.replace('Faro"', "Faro"), "in.csv:2: a quoted cell is not closed"),
        (CLEAN.replace("a,15", "b,15"), "in.csv:4: no row has the text of document b"),
        (CLEAN.replace("confidence", "entity"), "in.csv:1: the columns link and entity"),
        (CLEAN + "a,,,o,O,,\n", r"in.csv:5: 'o' is in its text \d times"),
        ("a,b\n1,2\n", "no header row"),
    ],
)
def test_an_ambiguous_file_names_the_row_and_the_cause(content, message):
    with pytest.raises(nifcat.InputError, match=message):
        read(content)


def test_a_workbook_is_corrected_by_hand_and_comes_back(example):
    nifcat.convert("gold.ttl", "gold.xlsx")
    book = openpyxl.load_workbook("gold.xlsx")
    sheet = book["Annotations"]
    columns = {cell.value: cell.column for cell in sheet[1]}
    assert sheet.cell(3, columns["before"]).value.endswith("was born in")
    lists = sheet.data_validations.dataValidation
    assert [cell.value for (cell,) in book["Categories"][lists[2].formula1.partition("!")[2]]][
        :2
    ] == ["No overlap", "Maximal"]
    sheet.cell(2, columns["base form"]).value = "alias"
    sheet.cell(3, columns["reference"]).value = "Drect"
    sheet.append(
        {
            columns["document"]: sheet["A2"].value,
            columns["mention"]: "born",
            columns["link"]: "Birth",
        }
    )
    book.save("edited.xlsx")
    corpus = nifcat.read("edited.xlsx")
    assert FEL + "AliasProperForm" in next(corpus.annotations()).categories
    assert (24, 28, "Birth") in spans(corpus)
    findings = run_json("validate", "edited.xlsx", status=1)["findings"]
    (typo,) = (finding for finding in findings if finding["rule"] == "unknown-category")
    assert (typo["file"], typo["line"], typo["message"][-16:]) == (
        "edited.xlsx",
        3,
        "DirectReference?",
    )


def test_a_formula_stays_text_and_a_long_text_stays_whole():
    text = "=SUM(A1) " + "😀 long " * 9000
    corpus = nifcat.from_rows(
        "c", [{"document": "@d", "text": text, "mention": "=SUM(A1)", "link": "X"}]
    )
    for name in ("out.csv", "out.xlsx"):
        nifcat.write(corpus, name)
        assert nifcat.read(name).documents[0].text == text
    assert "\n'@d,0,8,'=SUM(A1)," in Path("out.csv").read_text()
    book = openpyxl.load_workbook("out.xlsx")
    assert "f" not in {cell.data_type for sheet in book for row in sheet for cell in row}


def test_validate_sees_a_sheet_as_it_is_written():
    read(CLEAN.replace("15,19", "14,18") + "a,0,5,Évora,Évora,0.5,\n")
    found = {(f["rule"], f["line"]) for f in run_json("validate", "in.csv", status=1)["findings"]}
    assert {("anchor-text", 4), ("duplicate-link", 2)} <= found


def test_a_damaged_workbook():
    Path("in.xlsx").write_text("not a zip")
    assert "not a readable xlsx" in run("stats", "in.xlsx", status=2).stderr


def test_validate_reports_every_row_that_cannot_be_read():
    Path("in.csv").write_text(CLEAN + "a,x,3,,A,,\na,0,5,Évora,,,\n", "utf-8")
    findings = run_json("validate", "in.csv", "--keep-going", status=1)["findings"]
    assert [f["line"] for f in findings if f["rule"] == "unreadable-row"] == [5, 6]


def test_quotes_in_a_bare_tsv_are_text():
    content = 'doc\tstart\tend\tmention\tlink\na\t0\t3\t"Al\tA\na\t4\t7\tBo"\tB\n'
    assert [a.anchor for a in read(content, "in.tsv").annotations()] == ['"Al', 'Bo"']


def test_inclusive_ends_are_proved_by_the_mentions():
    assert spans(read("doc,start,end,mention,link\na,3,6,Faro,Faro\n")) == [(3, 7, "Faro")]
