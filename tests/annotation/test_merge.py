import pickle

import pytest
from hypothesis import given
from hypothesis import strategies as st
from nltk.metrics.agreement import AnnotationTask

import nifcat
from nifcat.annotation.agreement import compute_alpha
from tests.support.basics import FEL, run

TEXT = "New York said it won"


def annotator(name, *rows, document="d"):
    keys = "mention", "link", "categories"
    return nifcat.from_rows(
        name,
        [{"document": document, "text": TEXT, **dict(zip(keys, r, strict=True))} for r in rows],
    )


SETS = (
    annotator(
        "a",
        ("New York", "New York", "Full name; No overlap; Direct"),
        ("it", "New York", "Pro-form"),
    ),
    annotator(
        "b", ("New York", "dbr:New_York", "Full name; Metonymic"), ("York", "York", "Full name")
    ),
    annotator(
        "c",
        ("New York", "New York", "Alias"),
        ("New York", "Knicks", ""),
        ("it", "Knicks", "Pro-form"),
        document="e",
    ),
)


def test_a_case_worked_by_hand():
    merged = nifcat.merge(*SETS)
    (document,) = merged.corpus.documents
    found = [
        (document.anchor(a), a.link.rpartition("/")[2], round(3 * a.degree))
        for a in document.annotations
    ]
    assert found == [
        ("New York", "New_York", 3),
        ("New York", "Knicks", 3),
        ("York", "York", 1),
        ("it", "New_York", 2),
        ("it", "Knicks", 2),
    ]
    first = document.annotations[0]
    assert first.categories == tuple(
        FEL + c for c in ("FullProperForm", "MaximalOverlap", "DirectReference")
    )
    assert first.suggested == ((FEL + "DirectReference", 0.5),)
    assert [tie.categories for tie in merged.ties] == [["DirectReference", "MetonymicReference"]]
    assert merged.agreements == [("a", "b", 0.5, 1), ("a", "c", 1, 0.5), ("b", "c", 0.5, 1)]
    stated = nifcat.evaluate(merged.corpus, SETS[0], settings=nifcat.Settings(weights="stated"))
    assert stated.fuzzy[0].recall == pytest.approx(5 / 6)


def test_krippendorffs_alpha():
    words = "New", "York", "said", "won"
    forms = ["Alias", "Alias", "Pro-form", "Pro-form"], ["Alias", "Alias", "Pro-form", "Alias"]
    sets = [annotator(f"s{n}", *zip(words, words, own, strict=True)) for n, own in enumerate(forms)]
    # 1 - (8 - 1) × 2 disagreeing pairs / (2 × 5 × 3)
    assert nifcat.merge(*sets).alphas == {
        "Base form": pytest.approx(8 / 15),
        "Part of speech": None,
        "Overlap": None,
        "Reference": None,
    }


@given(st.lists(st.lists(st.sampled_from("abcd"), max_size=5), max_size=12))
def test_alpha_is_nltks(items):
    judgements = [
        (coder, item, category)
        for item, categories in enumerate(items)
        for coder, category in enumerate(categories)
        if len(categories) > 1
    ]
    if len({category for _, _, category in judgements}) < 2:
        assert compute_alpha(items) is None
    else:
        assert compute_alpha(items) == pytest.approx(AnnotationTask(judgements).alpha())


def test_a_merge_can_be_pickled():
    merged = nifcat.merge(*SETS)
    assert merged.ties
    assert pickle.loads(pickle.dumps(merged)) == merged


def test_an_unknown_format_is_refused():
    with pytest.raises(nifcat.SettingError, match=r"unknown format 'csv'\. Choose from table"):
        nifcat.format_merge(nifcat.merge(*SETS), "csv")


def test_the_command_lists_ties_and_refuses_unrelated_sets(example):
    for corpus in SETS:
        nifcat.write(corpus, f"{corpus.name}.csv")
    assert "Tie: " in run("merge", "a.csv", "b.csv", "c.csv", "-o", "out.ttl").stdout
    assert (
        "shares no document"
        in run("merge", "a.csv", "b.csv", "gold.ttl", "-o", "x.ttl", status=2).stderr
    )
    assert "is an input" in run("merge", "a.csv", "b.csv", "-o", "b.csv", status=2).stderr


def test_suggestions_never_outvote_a_person_and_a_lone_overlap_is_kept():
    rows = ("New York", "New York", "Alias"), ("it", "New York", "No overlap")
    sets = [
        annotator("a", ("New York", "New York", "Full name")),
        annotator("b", *rows),
        annotator("c", *rows),
    ]
    for corpus in sets[1:]:
        next(corpus.annotations()).suggested = ((FEL + "AliasProperForm", 0.3),)
    merged = nifcat.merge(*sets)
    name, pronoun = merged.corpus.annotations()
    assert (name.categories[0], name.suggested, merged.alphas["Base form"]) == (
        FEL + "FullProperForm",
        (),
        None,
    )
    assert pronoun.categories == (FEL + "NoOverlap",)
