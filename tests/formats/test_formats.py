import json
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import nifcat
from nifcat.corpus.links import NIL, normalize_link
from tests.support.basics import FEL, counts, expected_counts, run, run_json, spans
from tests.support.strategies import annotations, categories, confidences, texts

pytestmark = pytest.mark.usefixtures("here")
IGNORE_NIL = nifcat.Settings(nil="ignore")
# neleval was written for a Python that still had collections.Sequence.
RUN_NELEVAL = """
import collections, collections.abc, sys
collections.Sequence = collections.abc.Sequence
from neleval.__main__ import main
main(sys.argv[1:])
"""


def jsonl(name, *lines):
    Path(name).write_text("".join(json.dumps(line) + "\n" for line in lines))
    return name


@pytest.mark.parametrize(
    ("system", "published"), [("refined", (91, 31, 52)), ("rel", (92, 54, 51))]
)
def test_elevants_published_counts(data, system, published):
    sets = (data / f"formats/kore50.{name}.jsonl" for name in ("benchmark", system))
    row = nifcat.evaluate(*sets, settings=IGNORE_NIL).scores[-1]
    assert (row.correct, row.predicted - row.correct, row.gold - row.correct) == published


@pytest.mark.parametrize("suffix", ["jsonl", "csv", "xlsx"])
def test_the_papers_table_after_a_trip(data, paper, suffix, notices):
    nifcat.write(paper[0], f"gold.{suffix}")
    assert f"Left out of gold.{suffix}: sentences" in notices.text
    assert counts(nifcat.evaluate(f"gold.{suffix}", *paper[1:]).scores) == expected_counts(data)


@st.composite
def corpora(draw):
    fields = {"categories": categories, "confidence": confidences, "degree": confidences}
    fields["types"] = st.sampled_from(
        [(), ("http://dbpedia.org/ontology/Place", "urn:nifcat:type:PER")]
    )
    odd = st.sampled_from(["", "=1+1", " '=", "\r\n", "\x0b_x000D_", "-", "\u2028"])
    documents = []
    for name in ("urn:nifcat:doc:007", "urn:nifcat:doc:7", "http://example.org/a#char=0,"):
        text = draw(odd) + draw(texts) + draw(odd)
        documents.append(nifcat.Document(name, text, draw(annotations(text, **fields)), corpus="c"))
    documents[0].language, documents[1].evaluation_span = "pt-br", (1, 3)
    documents.append(nifcat.Document("urn:nifcat:doc:empty", "Nothing here.", corpus="d"))
    return nifcat.Corpus("out", documents)


@pytest.mark.parametrize(
    "format", ["jsonl", "elevant-predictions", "simple-jsonl", "csv", "tsv", "xlsx"]
)
@given(corpus=corpora())
def test_nothing_is_lost_on_a_trip(format, corpus):
    def contents(corpus):
        return {
            d.iri: (
                d.text,
                d.language,
                d.corpus,
                d.evaluation_span,
                sorted(map(repr, d.annotations)),
            )
            for d in corpus.documents
        }

    nifcat.write(corpus, "out", format)
    back = nifcat.read("out", format=format)
    for annotation in back.annotations():
        annotation.line = None
    assert contents(back) == contents(corpus)


def test_neleval_agrees_on_our_export(paper):
    sets = [
        nifcat.from_rows(corpus.name, nifcat.to_rows(corpus)) for corpus in (paper[0], paper[-1])
    ]
    for corpus in sets:
        for document in corpus.documents:
            document.annotations = [
                alternatives[0] for alternatives in document.mentions().values()
            ]
        nifcat.write(corpus, f"{corpus.name}.tsv", "neleval")
    arguments = ["evaluate", "-f", "json", "-m", "strong_all_match", "-g", "gold.tsv", "TagME.tsv"]
    output = subprocess.check_output([sys.executable, "-c", RUN_NELEVAL, *arguments])
    theirs = json.loads(output)["strong_all_match"]
    for ours in (
        nifcat.evaluate(*sets).scores[-1],
        nifcat.evaluate("gold.tsv", "TagME.tsv").scores[-1],
    ):
        assert (ours.correct, ours.predicted, ours.gold) == (
            theirs["ptp"],
            theirs["ptp"] + theirs["fp"],
            theirs["rtp"] + theirs["fn"],
        )


def test_neleval_ends_are_inclusive_and_candidates_follow():
    Path("in.tsv").write_text("d\t0\t5\tLisbon\t0.9\tGPE\tPorto\t0.1\tGPE\nd\t7\t7\tNIL042\n")
    first, second, third = nifcat.read("in.tsv").annotations()
    assert (first.end, first.confidence, second.confidence, normalize_link(third.link)) == (
        6,
        0.9,
        0.1,
        NIL,
    )


def test_a_type_is_the_same_in_any_unicode_form():
    Path("in.tsv").write_text("d\t0\t5\tQ1\t1\tCit\xe9\nd\t7\t9\tQ2\t1\tCite\u0301\n", "utf-8")
    assert len({annotation.types for annotation in nifcat.read("in.tsv").annotations()}) == 1


@pytest.mark.parametrize(
    ("name", "size", "words", "target"),
    [
        ("aida-conll.tsv", 60, "Colleen Siegel", NIL),
        ("hipe-ajmc-de.tsv", 221, "Aias", "wikidata.org/Q172725"),
    ],
)
def test_token_formats(data, name, size, words, target):
    corpus = nifcat.read(data / "formats" / name)
    assert corpus.size == size
    assert (words, target) in {
        (d.anchor(a), normalize_link(a.link)) for d in corpus.documents for a in d.annotations
    }
    assert nifcat.validate(data / "formats" / name).conforms


def test_hipe_spacing_and_metonymy():
    header = "TOKEN NE-COARSE-LIT NE-COARSE-METO NEL-LIT NEL-METO MISC"
    rows = ["New B-loc B-org Q60 Q7 _", "York I-loc I-org Q60 Q7 NoSpaceAfter"]
    rows += [", O O _ _ NoSpaceAfter", "# O O _ _ NoSpaceAfter", "1 O O _ _ _"]
    Path("in.tsv").write_text("\n".join([header, *rows]).replace(" ", "\t"))
    (document,) = nifcat.read("in.tsv").documents
    assert document.text == "New York, # 1"
    found = [(a.end, a.link[-3:], a.metonymic) for a in document.annotations]
    assert found == [(8, "Q60", False), (8, "/Q7", True)]


LABELS = [
    {"id": 0, "span": [0, 3], "entity_id": "Q1", "children": [1]},
    {"id": 1, "span": [2, 3], "entity_id": "Q2", "parent": 0},
    {"id": 2, "span": [4, 5], "entity_id": "Q3", "optional": True},
    {"id": 3, "span": [6, 7], "entity_id": "Q4", "degree": 0.25},
    {"id": 4, "span": [8, 9], "entity_id": "<NIL>"},
]
GOLD_LINE = {"id": 0, "text": "a b c d e f", "evaluation_span": [0, 9], "labels": LABELS}


def predictions(*links):
    return {
        "predictions": [
            {"start_char": b, "end_char": e, "entity_reference": q} for b, e, q in links
        ]
    }


def test_evaluation_span_nil_and_stated_degrees():
    sets = (
        jsonl("gold.jsonl", GOLD_LINE),
        jsonl("s.jsonl", predictions((0, 3, "Q1"), (8, 9, "Q9"), (10, 11, "Q5"), (1, 2, "NIL"))),
    )
    # The part and the optional label are never gold mentions. The NIL label is one in the paper.
    by_paper = run_json("evaluate", *sets, "--protocol", "paper")
    assert [by_paper["scores"][-1][n] for n in ("gold", "predicted", "correct")] == [3, 3, 1]
    result = run_json("evaluate", *sets, "--weights", "stated")
    assert [result["scores"][-1][n] for n in ("gold", "predicted", "correct")] == [2, 2, 1]
    assert [(row["alpha"], row["recall"]) for row in result["fuzzy"]] == [(None, 0.8)]


def test_gold_labels_in_a_prediction_file_are_never_its_answer():
    answered = GOLD_LINE | {"id": 1, "entity_mentions": [{"span": [0, 1], "id": "Q8"}]}
    corpus = nifcat.read(jsonl("s.jsonl", GOLD_LINE, answered))
    assert [len(document.annotations) for document in corpus.documents] == [0, 1]


def test_order_pairs_only_lines_with_as_many_lines():
    line = predictions((0, 3, "Q1"))
    with pytest.raises(nifcat.MismatchError, match="one line for each"):
        nifcat.evaluate(jsonl("gold.jsonl", GOLD_LINE), jsonl("two.jsonl", line, line))
    nifcat.convert("gold.jsonl", "gold.ttl")
    with pytest.raises(nifcat.MismatchError, match="no line order"):
        nifcat.evaluate("gold.ttl", jsonl("one.jsonl", line))


def test_files_in_a_folder_may_each_count_from_zero():
    Path("set").mkdir()
    jsonl("set/a.jsonl", GOLD_LINE)
    jsonl("set/b.jsonl", GOLD_LINE | {"text": "g h i j k l"})
    assert counts(nifcat.evaluate("set", "set/b.jsonl").scores)["b", "EndToEnd"] == (4, 2, 2)


def test_titles_and_category_spellings():
    label = {
        "span": [0, 4],
        "entity_id": "Tejo (rio)",
        "categories": ["FULL NAME", "el:olp-none", "fel:VerbPoS"],
    }
    corpus = nifcat.read(jsonl("in.jsonl", {"text": "Tejo", "labels": [label]}), kb="ptwiki")
    assert spans(corpus) == [(0, 4, "https://pt.wikipedia.org/wiki/Tejo_(rio)")]
    assert next(corpus.annotations()).categories == tuple(
        FEL + c for c in ("FullProperForm", "VerbPoS", "NoOverlap")
    )


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ('{"text": "a"}\n{"text": ', "in.jsonl:2: not valid JSON"),
        ("[1]", "one JSON object"),
        ('{"text": "\\ud800"}', "half a character"),
        ('{"text": "a", "labels": [{"span": [0, 9], "entity_id": "Q1"}]}', "outside its text"),
        ('{"text": "a", "labels": [{"span": [0, 1], "target": "Q1"}]}', "needs an entity_id"),
        ('{"id": 1}\n{"id": 1}', "in.jsonl:2: an earlier line has the same id"),
    ],
)
def test_bad_jsonl(content, message):
    Path("in.jsonl").write_text(content)
    assert message in run("stats", "in.jsonl", status=2).stderr


MAPPINGS = {
    "a.tsv": "from\tto\nQ597\tLisboa\n\nLisboa\tLisbon\nQ1\tNIL\nPorto\tNIL\n",
    "a.csv": "http://www.wikidata.org/entity/Q597;https://en.wikipedia.org/wiki/Lisbon\n"
    "Q1;Universe\n",
    "a.ttl": "dbr:Lisboa dbo:wikiPageRedirects dbr:Lisbon ; owl:sameAs wd:Q597 . "
    "wd:Q1 rdfs:seeAlso dbr:Porto ; owl:sameAs dbr:Universe .",
    "a.sssom.tsv": "#curie_map:\n#  WP: https://en.wikipedia.org/wiki/\n"
    "subject_id\tpredicate_id\tobject_id\n"
    "wd:Q597\tskos:exactMatch\tWP:Lisbon\nwd:Q1\tskos:broadMatch\tWP:Porto\n"
    "wd:Q1\tskos:exactMatch\tWP:Universe\n",
}


@pytest.mark.parametrize("name", MAPPINGS)
def test_same_as_joins_knowledge_bases(name):
    Path(name).write_text(MAPPINGS[name])
    jsonl("gold.jsonl", predictions((0, 1, "Lisbon"), (2, 3, "Porto")))
    sets = "gold.jsonl", jsonl("s.jsonl", predictions((0, 1, "Q597"), (2, 3, "Q1")))
    assert "--same-as" in run("evaluate", *sets, status=2).stderr
    result = run_json("evaluate", *sets, "--same-as", name)
    assert (result["scores"][-1]["correct"], "same-as:" in result["signature"]) == (1, True)


def test_a_file_with_labels_and_predictions_is_not_scored_against_itself():
    both = jsonl("both.jsonl", GOLD_LINE | {"entity_mentions": [{"span": [0, 3], "id": "Q8"}]})
    assert counts(nifcat.evaluate(both, f"s={both}").scores)["s", "EndToEnd"] == (2, 1, 0)


def test_other_names_for_the_id_and_the_link(notices):
    mention = {"span": [0, 3], "entity": "wikidata:q1", "candidates": ["Q2"], "linked_by": "x"}
    line = {"doc_id": 7, "entity_mentions": [mention]}
    corpus = nifcat.convert(jsonl("in.jsonl", line), "out.jsonl").corpus
    assert (corpus.documents[0].iri, normalize_link(next(corpus.annotations()).link)) == (
        "urn:nifcat:doc:7",
        "wikidata.org/Q1",
    )
    assert "Left out of out.jsonl: the field linked_by." in notices.text
    assert json.loads(Path("out.jsonl").read_text())["labels"][0]["candidates"] == ["Q2"]


@pytest.mark.parametrize("link", ["None", "#N/A", ["Q90", None], "['Paris', 'Q90']"])
def test_a_missing_value_or_a_printed_list_is_not_taken_for_a_title(link):
    with pytest.raises(nifcat.InputError, match="is no title"):
        nifcat.read(jsonl("in.jsonl", predictions((0, 1, link))))


@pytest.mark.parametrize("link", [["Q7", "Q1"], "Q7|Q1"])
def test_a_list_of_links_is_ranked(link):
    corpus = nifcat.read(jsonl("in.jsonl", predictions((0, 1, link))))
    assert [(a.link[-2:], a.rank) for a in corpus.annotations()] == [("Q7", 1), ("Q1", 2)]


@pytest.mark.parametrize(
    ("offsets", "message"),
    [
        ([(0, 99)], r"outside a text of 11 \(s.jsonl:1\)"),
        ([(0, 4), (4, 6), (6, 8)], "one character after"),
    ],
)
def test_predictions_without_text_are_held_against_the_golds(offsets, message):
    system = jsonl("s.jsonl", predictions(*((*span, "Q1") for span in offsets)))
    with pytest.raises(nifcat.MismatchError, match=message):
        nifcat.evaluate(jsonl("gold.jsonl", GOLD_LINE), system)


def test_files_that_share_a_document_each_add_what_they_know():
    Path("set").mkdir()
    jsonl("set/a.jsonl", {"id": 0, "corpus": "c", "labels": LABELS})
    jsonl("set/b.jsonl", GOLD_LINE | {"corpus": "c", "language": "en"})
    (document,) = nifcat.read("set").documents
    assert (document.evaluation_span, document.language, len(document.annotations)) == (
        (0, 9),
        "en",
        5,
    )


def test_a_title_that_looks_like_a_missing_value_survives_neleval():
    corpus = nifcat.read(
        jsonl("in.jsonl", predictions((0, 1, "https://en.wikipedia.org/wiki/None")))
    )
    nifcat.write(corpus, "out.tsv", "neleval")
    assert spans(nifcat.read("out.tsv")) == [(0, 1, "None")]
