import json
import re
import sys
from pathlib import Path

import openpyxl
import pytest

import nifcat
from nifcat.annotation import analysis, english
from nifcat.annotation.classifier import MODEL_FILE
from nifcat.entities import name_matching
from nifcat.entities.name_matching import find_relation
from tests.support.basics import FEL, run, run_json

pytestmark = pytest.mark.usefixtures("example")


def by_mention(corpus):
    return {
        d.anchor(a): {c.removeprefix(FEL) for c in a.categories}
        for d in corpus.documents
        for a in d.annotations
    }


def test_plain_cases(pipeline):
    found = by_mention(nifcat.categorize("uncategorised.csv", model=pipeline))
    assert found["Spain"] == {
        "FullProperForm",
        "SingularNounPhrasePoS",
        "NoOverlap",
        "DirectReference",
    }
    assert {"ProForm", "AnaphoricReference"} < found["It"]
    assert {"CommonForm", "PluralNounPhrasePoS"} < found["fossils"]
    assert {"MaximalOverlap", "DescriptiveReference"} < found[
        "the longest river of the Iberian Peninsula"
    ]
    assert "ShortProperForm" in found["Darwin"]
    assert "NumericTemporalForm" in found["1831"]


def test_a_stated_category_is_never_changed_and_the_input_is_left_alone(pipeline):
    row = {
        "text": "They went to Spain.",
        "mention": "Spain",
        "link": "Spain",
        "categories": "Verb; Minimal",
    }
    source = nifcat.from_rows("c", [row], kb="en")
    (annotation,) = nifcat.categorize(source, model=pipeline, language="en").annotations()
    assert set(annotation.categories) - set(dict(annotation.suggested)) == {
        FEL + "VerbPoS",
        FEL + "MinimalOverlap",
    }
    assert (len(annotation.categories), source.suggestions) == (4, 0)


@pytest.mark.parametrize("suffix", ["ttl", "jsonl", "csv", "xlsx"])
def test_suggestions_stay_marked_in_every_format(pipeline, suffix):
    corpus = nifcat.categorize("uncategorised.csv", model=pipeline)
    nifcat.write(corpus, f"out.{suffix}")
    marks = [
        sorted(a.suggested for a in c.annotations()) for c in (corpus, nifcat.read(f"out.{suffix}"))
    ]
    assert marks[0] == marks[1]
    for format in ("table", "json", "csv", "markdown", "latex", "turtle"):
        assert (
            "suggested:56"
            in run("evaluate", f"out.{suffix}", "uncategorised.csv", "--format", format).stdout
        )


def test_a_review_starts_with_the_least_certain_and_confirms(pipeline):
    run("categorize", "uncategorised.csv", "-o", "review.xlsx", "--model", pipeline)
    book = openpyxl.load_workbook("review.xlsx")
    header, *rows = book["Annotations"].rows
    rows = [{title.value: cell for title, cell in zip(header, row, strict=True)} for row in rows]
    certainties = [row["certainty"].value for row in rows]
    assert certainties == sorted(certainties)
    rows[0]["reference"].value = "Metaphoric"
    rows[1]["confirmed"].value = "yes"
    book.save("review.xlsx")
    assert nifcat.convert("review.xlsx", "out.ttl").corpus.suggestions == 56 - 1 - 4


@pytest.mark.parametrize("language", [{"language": "de"}, {}])
def test_other_languages_get_overlap_only_and_need_no_spacy(language, notices):
    text = "Die Universität Wien liegt in der Mitte der Stadt."
    rows = [
        {"text": text, "mention": m, "link": m, **language} for m in ("Universität Wien", "Wien")
    ]
    corpus = nifcat.categorize(nifcat.from_rows("c", rows), model="none-such")
    assert by_mention(corpus) == {
        "Universität Wien": {"MaximalOverlap"},
        "Wien": {"MinimalOverlap"},
    }
    assert "1 document with no English text" in notices.text


def test_the_guess_of_the_language_on_real_corpora(data):
    sizes = {
        "n3-news-100.nt": 0,
        "indqel-mag-output.ttl": 0,
        "lynx-nl.ttl": 0,
        "n3-reuters-128.ttl": 128,
    }
    for name, size in sizes.items():
        assert (
            len(english.select_english(nifcat.read(data / "wild" / name).documents, None)) == size
        )


def test_labels_come_from_a_file(pipeline, notices):
    source = nifcat.from_rows(
        "c", [{"text": "The book by Darwin sold well.", "mention": "Darwin", "link": "Q1035"}]
    )
    nifcat.categorize(source, model=pipeline)
    assert "No label for 1 entity" in notices.text
    for label, form in (("Charles Darwin", "ShortProperForm"), ("Darwin", "FullProperForm")):
        Path("l.csv").write_text(f"item;label\nQ1035;{label}\n")
        Path("l.ttl").write_text(f'wd:Q1035 rdfs:label "{label}"@en, "Другое"@ru .')
        for file in ("l.csv", "l.ttl"):
            assert (
                form
                in by_mention(nifcat.categorize(source, model=pipeline, labels=[file]))["Darwin"]
            )


def test_a_long_text_is_analysed_in_pieces(pipeline, monkeypatch):
    monkeypatch.setattr(analysis, "LONGEST_PIECE", 60)
    documents = nifcat.read("uncategorised.csv").documents
    assert [
        d.text for d in analysis.analyse_documents(analysis.load_pipeline(pipeline), documents)
    ] == [d.text for d in documents]


def test_a_missing_model_or_extra_gives_the_install_command(pipeline, monkeypatch):
    arguments = "categorize", "uncategorised.csv", "-o", "out.ttl", "--model", "none_such"
    assert "python -m spacy download" in run(*arguments, status=2).stderr
    monkeypatch.setitem(sys.modules, "spacy", None)
    assert "pip install '.[categorize]'" in run(*arguments, status=2).stderr


@pytest.mark.parametrize(
    ("source", "system"),
    [
        ("wild/n3-reuters-128.ttl",) * 2,
        ("formats/kore50.benchmark.jsonl", "formats/kore50.rel.jsonl"),
    ],
)
def test_real_corpora_go_all_the_way(data, pipeline, source, system):
    run("categorize", data / source, "-o", "c.ttl", "--model", pipeline)
    run("validate", "c.ttl", "--require-categories")
    assert len(run_json("evaluate", "c.ttl", data / system)["scores"]) == 24
    run("publish", "c.ttl", "--to", "site")


def test_the_model_holds_only_words_of_our_own_code():
    modules = [*MODEL_FILE.parent.glob("*.py"), Path(name_matching.__file__)]
    code = "".join(file.read_text() for file in modules)
    features = " ".join(
        name for part in json.loads(MODEL_FILE.read_text()).values() for name in part["weights"]
    )
    # spaCy's tags are in capitals, and its dependency roles follow role=.
    words = set(re.findall(r"\b[a-z]+\b", re.sub(r"role=\w+", "", features)))
    assert words <= set(re.findall(r"[a-z]+", code))


@pytest.mark.parametrize(
    ("mention", "label", "expected"),
    [
        ("Paris", "Paris, Texas", "equal"),
        ("cities", "City", "inflected"),
        ("U.S.", "United States", "initials"),
        ("Curie", "Marie Curie", "end"),
        ("Marie Salomea Curie", "Marie Curie", "longer"),
        ("Israeli", "Israel", "same root"),
        ("Red Planet", "Mars", "other"),
    ],
)
def test_relations_to_the_label(mention, label, expected):
    assert find_relation(mention, label) == expected


def test_a_short_foreign_text_among_english_ones_is_told_apart(notices):
    texts = (
        "It is the capital of the state, and lies on the coast.",
        "Berlin ist die Hauptstadt.",
        "Paris won.",
    )
    documents = [nifcat.Document(f"urn:d:{n}", text) for n, text in enumerate(texts)]
    assert english.select_english(documents, None) == documents[::2]
    assert "Took 2 documents" in notices.text
