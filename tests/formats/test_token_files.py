"""HIPE and CoNLL files as they are really written."""

import gzip
from itertools import pairwise
from pathlib import Path

import pytest

import nifcat

pytestmark = pytest.mark.usefixtures("here")
HIPE = [
    ["TOKEN", "NE-COARSE-LIT", "NEL-LIT", "NEL-METO", "MISC"],
    ["New", "B-loc", "Q60", "_", "_"],
    ["York", "I-loc", "Q60", "_", "NoSpaceAfter"],
    [".", "O", "_", "_", "_"],
]
HIPE_VARIANTS = {
    "as released": HIPE,
    "padded cells": [[f" {cell} " for cell in row] for row in HIPE],
    "another column order": [row[::-1] for row in HIPE],
    "empty cells for underscores": [[cell.strip("_") for cell in row] for row in HIPE],
    "an empty last column": [[*row, ""] for row in HIPE],
}


def save_rows(rows):
    Path("in.tsv").write_text("".join("\t".join(row) + "\n" for row in rows))
    return "in.tsv"


def test_every_document_token_and_mention_of_topres19th_is_read(data):
    path = data / "formats/hipe-topres19th-dev.tsv.gz"
    lines = gzip.decompress(path.read_bytes()).decode().splitlines()
    rows = [line.split("\t") for line in lines[1:] if "\t" in line]
    tokens = [row[0] for row in rows]
    # One mention of this file starts with an I- tag.
    starts = [
        row for last, row in pairwise([["", "O"], *rows]) if row[1][0] == "B" or last[1] == "O"
    ]
    links = [row[7] for row in starts if row[7] != "_"]
    assert "#" in tokens

    corpus = nifcat.read(path)
    assert len(corpus.documents) == sum("document_id" in line for line in lines) == 34
    assert "".join("".join(d.text.split()) for d in corpus.documents) == "".join(tokens)
    assert [a.link.rpartition("/")[2] or "NIL" for a in corpus.annotations()] == links
    assert {document.protocol for document in corpus.documents} == {"hipe"}
    assert not corpus.repairs


@pytest.mark.parametrize("variant", HIPE_VARIANTS)
def test_hipe_after_a_spreadsheet_or_an_editor(variant):
    (document,) = nifcat.read(save_rows(HIPE_VARIANTS[variant])).documents
    assert document.text == "New York."
    assert [(a.begin, a.end, a.link[-3:]) for a in document.annotations] == [(0, 8, "Q60")]


def test_a_hipe_row_that_lacks_cells_stops():
    with pytest.raises(nifcat.InputError, match=r"in.tsv:5: expected the 5 columns"):
        nifcat.read(save_rows([*HIPE, ["Oslo", "B-loc", "Q585"]]))


def test_spaces_around_conll_cells_are_no_part_of_the_text():
    rows = [["-DOCSTART- (1)"], [" Oslo ", " B ", "Oslo", " Oslo "], [" won"]]
    (document,) = nifcat.read(save_rows(rows)).documents
    assert document.text == "Oslo won"
    assert [(a.begin, a.end, a.link[-5:]) for a in document.annotations] == [(0, 4, "/Oslo")]


def test_a_tsv_file_of_no_known_kind_names_the_way_out():
    with pytest.raises(nifcat.InputError, match=r"no header row.*--from"):
        nifcat.read(save_rows([["Oslo", "B-LOC"]]))
