import json
import re
import sys
from pathlib import Path

import openpyxl
import pytest

import nifcat
from nifcat.annotation.suggesting import examples
from nifcat.annotation.suggesting.encoder import Encoder
from nifcat.annotation.suggesting.model import MODEL_FILE, QUESTIONS
from nifcat.entities import name_matching
from nifcat.entities.name_matching import find_relation
from tests.support.basics import FEL, run, run_json, save

pytestmark = pytest.mark.usefixtures("example")


def by_mention(corpus):
    return {
        d.anchor(a): {c.removeprefix(FEL) for c in a.categories}
        for d in corpus.documents
        for a in d.annotations
    }


def test_plain_cases(encoder):
    found = by_mention(nifcat.categorize("uncategorised.csv", model=encoder))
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


def test_a_stated_category_is_never_changed_and_the_input_is_left_alone(encoder):
    row = {
        "text": "They went to Spain.",
        "mention": "Spain",
        "link": "Spain",
        "categories": "Verb; Minimal",
    }
    source = nifcat.from_rows("c", [row], kb="en")
    (annotation,) = nifcat.categorize(source, model=encoder, language="en").annotations()
    assert set(annotation.categories) - set(dict(annotation.suggested)) == {
        FEL + "VerbPoS",
        FEL + "MinimalOverlap",
    }
    assert (len(annotation.categories), source.suggestions) == (4, 0)


@pytest.mark.parametrize("suffix", ["ttl", "jsonl", "csv", "xlsx"])
def test_suggestions_stay_marked_in_every_format(encoder, suffix):
    corpus = nifcat.categorize("uncategorised.csv", model=encoder)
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


def test_a_review_starts_with_the_least_certain_and_confirms(encoder):
    run("categorize", "uncategorised.csv", "-o", "review.xlsx", "--model", encoder)
    book = openpyxl.load_workbook("review.xlsx")
    header, *rows = book["Annotations"].rows
    rows = [{title.value: cell for title, cell in zip(header, row, strict=True)} for row in rows]
    certainties = [row["certainty"].value for row in rows]
    assert certainties == sorted(certainties)
    rows[0]["reference"].value = "Metaphoric"
    rows[1]["confirmed"].value = "yes"
    book.save("review.xlsx")
    assert nifcat.convert("review.xlsx", "out.ttl").corpus.suggestions == 56 - 1 - 4


NOUN, PLURAL = "SingularNounPhrasePoS", "PluralNounPhrasePoS"


@pytest.mark.parametrize(
    ("text", "words", "link", "expected"),
    [
        (
            "Die Regierung in Wien senkt die Steuern.",
            "Regierung",
            "Regierung",
            {"CommonForm", NOUN},
        ),
        ("Die Regierung in Wien senkt die Steuern.", "Steuern", "Steuer", {"CommonForm", PLURAL}),
        ("Die Regierung in Wien senkt die Steuern.", "Wien", "Wien", {"FullProperForm", NOUN}),
        (
            "Merkel sagte, sie komme morgen.",
            "sie",
            "Angela Merkel",
            {"ProForm", "AnaphoricReference"},
        ),
        (
            "Ieri Verdi ha visitato le scuole di Roma.",
            "Verdi",
            "Giuseppe Verdi",
            {"ShortProperForm"},
        ),
        ("Ieri Verdi ha visitato le scuole di Roma.", "scuole", "Scuola", {"CommonForm", PLURAL}),
        ("Los niños cantan en Madrid.", "cantan", "Canto", {"CommonForm", "VerbPoS"}),
        ("just quit facebook for good lol", "facebook", "Facebook", {"FullProperForm"}),
        ("Rain hit the State of Ohio.", "State of Ohio", "Ohio", {"ExtendedProperForm"}),
    ],
)
def test_other_languages_and_untidy_text(encoder, text, words, link, expected):
    rows = [{"text": text, "mention": words, "link": link}]
    assert expected < by_mention(nifcat.categorize(rows, model=encoder))[words]


def test_labels_come_from_a_file(encoder, notices):
    source = nifcat.from_rows(
        "c", [{"text": "The book by Darwin sold well.", "mention": "Darwin", "link": "Q1035"}]
    )
    nifcat.categorize(source, model=encoder)
    assert "No label for 1 entity" in notices.text
    for label, form in (("Charles Darwin", "ShortProperForm"), ("Darwin", "FullProperForm")):
        Path("l.csv").write_text(f"item;label\nQ1035;{label}\n")
        Path("l.ttl").write_text(f'wd:Q1035 rdfs:label "{label}"@en, "Другое"@ru .')
        for file in ("l.csv", "l.ttl"):
            assert (
                form
                in by_mention(nifcat.categorize(source, model=encoder, labels=[file]))["Darwin"]
            )


def test_the_label_is_that_of_the_documents_language_and_an_alias_is_literal(encoder):
    facts = 'wd:Q1 rdfs:label "Federal Republic of Germany"@en, "Deutschland"@de'
    save("entities.ttl", f'{facts} ; skos:altLabel "Teutonien"@de ; a wikibase:Item .')
    text = "Deutschland liegt in Europa, und Teutonien hat sechzehn Länder."
    rows = [{"text": text, "mention": m, "link": "Q1"} for m in ("Deutschland", "Teutonien")]
    for language in ("de", None):
        found = by_mention(
            nifcat.categorize(rows, model=encoder, language=language, entities="entities.ttl")
        )
        assert "FullProperForm" in found["Deutschland"]
        assert {"AliasProperForm", "DirectReference"} < found["Teutonien"]
    found = by_mention(
        nifcat.categorize(rows, model=encoder, language="en", entities="entities.ttl")
    )
    assert "FullProperForm" not in found["Deutschland"]


def test_a_file_of_labels_goes_by_language_and_a_foreign_label_gets_a_notice(encoder, notices):
    save("labels.ttl", 'wd:Q1 rdfs:label "Munich"@en, "München"@de .')
    row = {"text": "Wir fahren nach München.", "mention": "München", "link": "Q1", "language": "de"}
    found = by_mention(nifcat.categorize([row], model=encoder, labels="labels.ttl"))
    assert "FullProperForm" in found["München"]
    assert not notices.text
    nifcat.categorize([row | {"link": "Munich"}], model=encoder)
    assert "No label in the text's language for 1 entity" in notices.text


def test_a_suggestion_goes_with_what_a_person_gave_and_is_then_unsure(encoder):
    row = {
        "text": "They love Paris.",
        "mention": "Paris",
        "link": "Paris",
        "categories": "Pro-form",
    }
    (annotation,) = nifcat.categorize([row], model=encoder).annotations()
    assert dict(annotation.suggested)[FEL + "AnaphoricReference"] < 0.5


def test_a_second_opinion_does_not_count_what_it_could_not_read(notices):
    row = {"document": "d", "begin": 0, "end": 4, "link": "Oslo", "categories": "Verb; No overlap"}
    assert nifcat.check_categories([row]).checked == 1
    assert "1 category could not be checked" in notices.text


def test_a_book_is_encoded_in_short_passages_and_no_text_twice(encoder, monkeypatch):
    seen, encode = [], Encoder.encode
    nifcat.categorize("uncategorised.csv", model=encoder)
    monkeypatch.setattr(
        Encoder, "encode", lambda self, ps: seen.extend(p.text for p in ps) or encode(self, ps)
    )
    monkeypatch.setattr(examples, "MENTIONS_AT_ONCE", 20)
    text = "".join(f"In {year} the rivers of Spain ran dry. " for year in range(1900, 2000))
    rows = [
        {"document": name, "text": text, "mention": "rivers", "occurrence": n, "link": "River"}
        for name in ("book", "copy")
        for n in range(1, 101)
    ]
    corpus = nifcat.categorize(rows, model=encoder)
    assert {a.categories[:2] for a in corpus.annotations()} == {
        (FEL + "CommonForm", FEL + "PluralNounPhrasePoS")
    }
    assert len(seen) == len(set(seen)) > 10
    assert max(map(len, seen)) <= examples.LONGEST_PASSAGE


def test_a_set_with_no_words_gets_overlap_and_needs_no_encoder(notices):
    rows = [{"document": "d", "begin": 0, "end": 4, "link": "Oslo"}]
    (annotation,) = nifcat.categorize(rows, model="none-such").annotations()
    assert annotation.categories == (FEL + "NoOverlap",)
    assert "1 document with no text" in notices.text


def test_a_missing_extra_gives_the_install_command(monkeypatch):
    monkeypatch.setitem(sys.modules, "torch", None)
    arguments = "categorize", "uncategorised.csv", "-o", "out.ttl", "--model", "none-such"
    assert "pip install '.[categorize]'" in run(*arguments, status=2).stderr


def test_a_folder_must_hold_a_copy_of_the_encoder(encoder):
    from transformers import AutoModel, AutoTokenizer

    arguments = "categorize", "uncategorised.csv", "-o", "out.ttl", "--model"
    Path("en_core_web_sm").mkdir()
    assert "takes no spaCy pipeline" in run(*arguments, "en_core_web_sm", status=2).stderr
    model = AutoModel.from_pretrained(encoder)
    for folder in ("copy", "other"):
        model.save_pretrained(folder)
        AutoTokenizer.from_pretrained(encoder).save_pretrained(folder)
        model.embeddings.word_embeddings.weight.data.neg_()
    run(*arguments, "copy")
    assert "is no copy of" in run(*arguments, "other", status=2).stderr


def test_a_second_opinion_finds_planted_mistakes_and_ignores_suggestions(encoder):
    text = "Darwin found fossils in Spain."
    stated = {
        ("fossils", "Fossil"): "Common form; Verb; No overlap; Direct",
        ("Spain", "Spain"): "Full name; Singular noun; Minimal; Direct",
    }
    rows = [
        {"text": text, "mention": m, "link": e, "categories": c} for (m, e), c in stated.items()
    ]
    nifcat.write(
        nifcat.categorize(
            [*rows, {"text": text, "mention": "Darwin", "link": "Darwin"}], model=encoder
        ),
        "in.csv",
    )
    printed = run_json("categorize", "in.csv", "--check")
    found = {(doubt["mention"], doubt["given"], doubt["instead"]) for doubt in printed["doubts"]}
    assert found == {("fossils", "Verb", "Plural noun"), ("Spain", "Minimal", "No overlap")}
    assert "strongly doubts 2 of 8 categories" in run("categorize", "in.csv", "--check").stdout
    assert "none to check" in run("categorize", "uncategorised.csv", "--check", status=2).stderr
    assert "either" in run("categorize", "in.csv", status=2).stderr


@pytest.mark.parametrize(
    ("source", "system"),
    [
        ("wild/n3-news-100.nt",) * 2,
        ("formats/kore50.benchmark.jsonl", "formats/kore50.rel.jsonl"),
    ],
)
def test_real_corpora_go_all_the_way(data, encoder, source, system):
    run("categorize", data / source, "-o", "c.ttl", "--model", encoder)
    run("validate", "c.ttl", "--require-categories")
    assert len(run_json("evaluate", "c.ttl", data / system)["scores"]) == 24
    run("publish", "c.ttl", "--to", "site")


def test_the_model_holds_only_words_of_our_own_code():
    modules = [*MODEL_FILE.parent.glob("*.py"), Path(name_matching.__file__)]
    code = "".join(file.read_text() for file in modules)
    stored = json.loads(MODEL_FILE.read_text())
    features = " ".join(name for question in QUESTIONS for name in stored[question]["features"])
    assert set(re.findall(r"\b[a-z]+\b", features)) <= set(re.findall(r"[a-z]+", code))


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
