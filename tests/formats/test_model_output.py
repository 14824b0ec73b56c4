"""Mentions with no offsets, and texts with markup."""

import json
import random
import re
from dataclasses import replace
from pathlib import Path
from urllib.parse import unquote

import pytest
from hypothesis import given
from hypothesis import strategies as st

import nifcat
from nifcat.formats.placing.aligning import Alignment
from tests.support.basics import WIKI, run, spans

pytestmark = pytest.mark.usefixtures("here")

TEXT = "Paris Hilton left Paris, the Parisian capital, for Paris (Texas)."
GOLD = [
    {"document": "d", "text": TEXT, "begin": 0, "end": 12, "link": "Paris Hilton"},
    {"document": "d", "begin": 18, "end": 23, "link": "Paris"},
    {"document": "d", "begin": 51, "end": 56, "link": "Paris, Texas"},
]
MARKUPS = {
    "markdown": "[{words}]({title})",
    "wiki": "[[{title}|{words}]]",
    "genre": "{{ {words} }} [ {title} ]",
}


def count(system, gold=GOLD, **options):
    score = nifcat.evaluate(gold, system, **options).score()
    return score.gold, score.predicted, score.correct


def quote(*pairs, **more):
    return [{"document": "d", "mention": words, "link": link, **more} for words, link in pairs]


def save_lines(name, *lines):
    Path(name).write_text("".join(json.dumps(line) + "\n" for line in lines), "utf-8")
    return name


IN_ORDER = [("Paris Hilton", "Paris Hilton"), ("Paris", "Paris"), ("Paris", "Paris, Texas")]


@pytest.mark.parametrize("more", [{}, {"text": TEXT}], ids=["on the gold text", "on its own"])
@pytest.mark.parametrize(
    ("pairs", "expected"),
    [
        (IN_ORDER, (3, 3, 3)),
        ([("paris  hilton", "Paris Hilton"), *IN_ORDER[1:]], (3, 3, 3)),
        ([("Texas", "Texas"), *IN_ORDER], (3, 4, 3)),
        ([IN_ORDER[0], ("London", "London"), *IN_ORDER[1:]], (3, 4, 3)),
        ([*IN_ORDER[:2], ("Paris", None)], (3, 3, 2)),
        ([*IN_ORDER, *[("Paris", "Paris")] * 3], (3, 6, 3)),
    ],
    ids=["plain", "respelt", "one out of order", "made up", "no link", "too often"],
)
def test_quotes_are_placed_in_order_and_the_rest_are_wrong(pairs, expected, more):
    assert count(quote(*pairs, **more)) == expected


def test_a_later_rank_is_a_further_link_and_an_occurrence_is_obeyed():
    rows = quote(("Paris", "France"), rank=1, occurrence=2) + quote(
        ("Paris", "Paris"), rank=2, occurrence=2
    )
    assert (count(rows), count(rows, top=2)) == ((3, 1, 0), (3, 1, 1))


def test_the_error_list_has_the_words_and_the_link_of_a_made_up_mention():
    evaluation = nifcat.evaluate(GOLD, quote(("London", "London")))
    [stray] = [row for row in nifcat.outcomes(evaluation) if row.outcome == "spurious"]
    assert (stray.mention, stray.predicted_names) == ("London", ["London"])


@pytest.mark.parametrize("key", ["predictions", "entities", "output"])
def test_a_list_of_quotes_on_a_line(key):
    entries = [{"mention": words, "title": link} for words, link in IN_ORDER]
    assert count(save_lines("llm.jsonl", {"id": "d", key: entries})) == (3, 3, 3)
    assert count(save_lines("llm.jsonl", {key: entries})) == (3, 3, 3)


def test_a_gold_standard_is_never_placed_by_guesswork():
    rows = quote(("Paris", "Paris"), text=TEXT)
    with pytest.raises(nifcat.InputError, match="3 times, so it needs offsets or an occurrence"):
        nifcat.evaluate(rows, rows, predictions=True)
    with pytest.raises(nifcat.InputError, match="predictions=True"):
        nifcat.from_rows("unknown", rows)
    with pytest.raises(nifcat.InputError, match="no occurrence 4"):
        nifcat.from_rows("gold", [rows[0] | {"occurrence": 4}])
    assert spans(nifcat.from_rows("gold", [rows[0] | {"occurrence": 3}])) == [(51, 56, "Paris")]
    assert spans(nifcat.from_rows("mine", rows, predictions=True)) == [(0, 5, "Paris")]


@pytest.mark.parametrize(
    ("text", "words", "span"),
    [
        ("Iranians of Iran", "Iran", (12, 16)),
        ("Iranians", "Iran", (0, 4)),
        ("去北京了", "北京", (1, 3)),
    ],
)
def test_whole_words_are_preferred(text, words, span):
    assert spans(nifcat.from_rows("gold", quote((words, "X"), text=text))) == [(*span, "X")]


@pytest.mark.parametrize(
    ("marked", "expected"),
    [
        ("[[Paris Hilton]] left [Paris](Paris), the Parisian capital, for Paris (Texas).", 2),
        ("Sure!\n```\n[Paris Hilton](Paris_Hilton) left Paris for [Paris](Paris,_Texas)\n```", 2),
        ("[Parris Hilton](Paris Hilton) has left [PARIS](Paris), the capital", 2),
        ("{ Paris Hilton } [ Paris Hilton ] left { Paris } [ Paris ] , the Parisian capital", 2),
    ],
)
def test_markup_is_found_in_a_text_that_the_model_changed(marked, expected):
    Path("d.txt").write_text(marked)
    assert count("d.txt") == (3, expected, expected)
    assert count(save_lines("llm.jsonl", {"id": "d", "response": marked})) == count("d.txt")
    assert count([{"document": "d", "text": TEXT, "output": marked}]) == count("d.txt")


def test_a_marked_mention_that_the_text_lacks_is_wrong():
    marked = "[Paris Hilton](Paris Hilton) of [the USA](United States) left Paris."
    assert count([{"document": "d", "output": marked}]) == (3, 2, 1)
    with pytest.raises(nifcat.InputError, match="'the USA' is marked, but is not in the text"):
        nifcat.from_rows("gold", [{"text": TEXT, "output": marked}])


def test_nested_markup_and_titles_with_brackets():
    Path("d.txt").write_text("The [[New York](New York City) Sun](The Sun (New York)) [sic] won")
    assert spans(nifcat.read("d.txt")) == [(4, 12, "New_York_City"), (4, 16, "The_Sun_(New_York)")]


def test_answers_with_no_id_must_be_as_many_as_the_documents():
    line = {"output": "[Paris](Paris)"}
    with pytest.raises(nifcat.MismatchError, match="2 answers with no id"):
        count(save_lines("llm.jsonl", line, line))


def test_kilts_predictions_are_ranked_and_need_no_input():
    line = {"id": "q", "input": "In [START_ENT] Paris [END_ENT]", "output": [{"answer": "Paris"}]}
    gold = save_lines("gold.jsonl", line)
    mine = save_lines("mine.jsonl", {"id": "q", "output": [{"answer": "Troy"}, *line["output"]]})
    assert (count(mine, gold), count(mine, gold, top=2)) == ((1, 1, 0), (1, 1, 1))


def test_a_prediction_on_blinks_gold_line_is_the_answer():
    line = {"context_left": "In", "mention": "Paris", "context_right": "", "label_title": "Paris"}
    gold = save_lines("gold.jsonl", line)
    assert count(save_lines("mine.jsonl", line | {"pred_title": "Troy"}), gold) == (1, 1, 0)


@pytest.mark.parametrize(
    "marked",
    [
        f"Input: {TEXT}\nOutput: [Paris Hilton](Paris Hilton) left [Paris](Paris){TEXT[23:]}",
        f"Input: {TEXT} Output: [Paris Hilton](Paris Hilton) left [Paris](Paris){TEXT[23:]}",
        "[**Paris Hilton**](Paris Hilton) left [[Paris|*Paris*]], the Parisian capital",
        f'[Paris Hilton]({WIKI}Paris\\_Hilton "a tooltip") left [[Paris|]], the Parisian capital',
        "<think>[Texas](Texas)?</think>[[Paris Hilton]] left [[Paris]], the Parisian capital",
        '```json\n{"entities": [{"mention": "Paris Hilton", "entity": "Paris Hilton"},\n'
        "{'mention': 'Paris', 'entity': 'Paris'},]}\n```",
    ],
)
def test_replies_as_models_really_write_them(marked):
    assert count([{"id": "d", "output": marked}]) == (3, 2, 2)


def test_a_list_that_cannot_be_read_is_not_taken_for_no_mentions():
    with pytest.raises(nifcat.InputError, match="needs a mention and an entity"):
        count([{"id": "d", "output": '[{"mention": "Paris", "entity": Paris}]'}])


LABELS = {"labels": [{"span": [0, 4], "entity_id": "Oslo"}], "text": "Oslo won"}
ZELDA = {"index": [[0, 4]], "wikipedia_titles": ["Oslo"], "text": "Oslo won"}
BLINK = {"context_left": "", "mention": "Oslo", "context_right": "won", "label_title": "Oslo"}
KILT = {"input": "[START_ENT] Oslo [END_ENT] won", "output": [{"answer": "Oslo"}]}


@pytest.mark.parametrize(
    ("line", "answer"),
    [
        (LABELS, {"entities": [{"mention": "Oslo", "entity": "Rome"}]}),
        (LABELS, {"output": "[Oslo](Rome) won"}),
        (LABELS, {"response": '[{"mention": "Oslo", "entity": "Rome"}]'}),
        (ZELDA, {"predictions": ["Rome"]}),
        (ZELDA, {"predictions": [{"mention": "Oslo", "entity": "Rome"}]}),
        (ZELDA, {"output": "[Oslo](Rome) won"}),
        (BLINK, {"prediction": "Rome"}),
        (KILT, {"prediction": "Rome"}),
    ],
)
def test_gold_answers_on_a_systems_lines_are_never_credited(line, answer):
    first, second = line | {"id": 1}, line | {"id": 2}
    assert count([first, second | answer], [first, second]) == (2, 1, 0)


def test_a_model_that_found_nothing_beside_the_gold_labels_scores_0():
    for answer in ({"entities": []}, {"output": "I see no entity."}):
        assert count([LABELS | answer], [LABELS]) == (1, 0, 0)


def test_an_unknown_key_on_a_systems_gold_line_gets_a_notice(notices):
    count([LABELS | {"mine": ["Rome"]}], [LABELS])
    assert "did not read the keys mine" in notices.text


def test_a_bare_title_answers_kilts_one_mention():
    assert count([{"id": 1, "prediction": "Oslo"}], [KILT | {"id": 1}]) == (1, 1, 1)


def test_an_unknown_layout_lists_the_keys_that_are_read():
    save_lines("odd.jsonl", {"id": 1, "text": "Oslo", "found": [[0, 4, "Oslo"]]})
    message = run("stats", "odd.jsonl", status=2).stderr
    assert "odd.jsonl:1: no layout has the keys id, text, found" in message
    assert all(key in message for key in ("wikipedia_titles", "context_left", "labels", "output"))


@given(st.text("ab é😀.", max_size=30), st.text("ab é😀.", max_size=30), st.data())
def test_an_aligned_span_lies_in_the_original_and_is_kept_in_an_equal_text(copy, original, data):
    words = [found.span() for found in re.finditer(r"\S+", copy)] or [None]
    if span := data.draw(st.sampled_from(words)):
        assert Alignment(copy, copy).find_span(*span) == span
        found = Alignment(copy, original).find_span(*span)
        assert found is None or 0 <= found[0] < found[1] <= len(original)


@pytest.fixture(scope="module")
def tagme(paper):
    """The gold standard, TagME's answers that do not overlap, and the F1 of their offsets."""
    gold, published = paper[0], next(corpus for corpus in paper if corpus.name == "TagME")
    texts, documents = {d.iri: d.text for d in gold.documents}, []
    for document in published.documents:
        kept = []
        for first, *_ in document.mentions().values():
            if not kept or kept[-1].end <= first.begin:
                kept.append(replace(first, anchor=None))
        documents.append(replace(document, text=texts[document.iri], annotations=kept))
    flat = replace(published, documents=documents)
    return gold, flat, nifcat.evaluate(gold, flat).score().f1


def find_title(annotation):
    return unquote(annotation.link.partition("/wiki/")[2]).replace("_", " ")


def mark(document, markup, change=str):
    pieces, position = [], 0
    for a in document.annotations:
        pieces.append(change(document.text[position : a.begin]))
        pieces.append(markup.format(words=document.anchor(a), title=find_title(a)))
        position = a.end
    return "".join(pieces) + document.text[position:]


@pytest.mark.parametrize("is_changed", [False, True])
@pytest.mark.parametrize("markup", MARKUPS)
def test_tagme_as_markup_scores_as_its_offsets_do(tagme, markup, is_changed):
    (gold, flat, f1), rng = tagme, random.Random(0)

    def change(words):
        """Drop, add or respell something between one in ten pairs of mentions."""
        edits = [" ", words + "also ", words.upper(), words.replace(",", " -")]
        return rng.choice(edits) if is_changed and " " in words and rng.random() < 0.1 else words

    lines = ({"id": d.iri, "output": mark(d, MARKUPS[markup], change)} for d in flat.documents)
    score = nifcat.evaluate(gold, save_lines("llm.jsonl", *lines)).score()
    assert score.f1 == pytest.approx(f1, abs=0.01)


def test_tagme_as_bare_mentions_scores_nearly_as_its_offsets_do(tagme):
    gold, flat, f1 = tagme
    lines = (
        {"document": d.iri, "mention": d.anchor(a), "link": find_title(a)}
        for d in flat.documents
        for a in d.annotations
    )
    score = nifcat.evaluate(gold, save_lines("llm.jsonl", *lines)).score()
    assert score.f1 == pytest.approx(f1, abs=0.03)
    assert score.predicted == flat.size


def test_one_text_file_with_a_line_for_each_document():
    gold = [*GOLD, {"document": "e", "text": "Oslo froze", "mention": "Oslo", "link": "Oslo"}]
    Path("genre.txt").write_text(
        "{ Paris Hilton } [ Paris Hilton ] left\n{ Oslo } [ Oslo ] froze\n"
    )
    assert count("genre.txt", gold) == (4, 2, 2)
