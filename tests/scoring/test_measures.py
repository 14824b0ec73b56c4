"""Each measure on one small case, worked by hand."""

import csv
import json
from collections import Counter
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

import nifcat
from nifcat.scoring.measure import load_measures
from nifcat.scoring.uncertainty import adjust_by_holm
from tests.support.basics import SYSTEMS, counts, run, run_json
from tests.support.strategies import gold_and_system

pytestmark = pytest.mark.usefixtures("here")
TEXTS = {"a": "New York beat Paris. It won a cup in May.", "b": "Rome fell.", "c": "Nothing."}


def corpus(name, *rows):
    keys = "document", "mention", "link", "categories", "confidence", "types"
    documents = [
        {"document": d, "text": t, "corpus": "x" if d == "a" else "y"} for d, t in TEXTS.items()
    ]
    return nifcat.from_rows(
        name, [*documents, *(dict(zip(keys, row, strict=False)) for row in rows)]
    )


GOLD = corpus(
    "gold",
    ("a", "New York", "Knicks", "Short name; Metonymic", None, "ORG"),
    ("a", "New York", "New York", "Full name; Direct", None, "LOC"),
    ("a", "Paris", "Paris", "Full name; Direct", None, "LOC"),
    ("a", "It", "Knicks", "Pro-form; Anaphoric", None, "ORG"),
    ("a", "cup", "NIL", "Common form; Direct"),
    ("a", "May", "May", "Number or date; Direct"),
    ("b", "Rome", "Rome", "Full name; Direct", None, "LOC"),
)
SYSTEM = corpus(
    "s",
    ("a", "York", "New York", "", 0.9),  # wrong span
    ("a", "Paris", "Paris Hilton", "", 0.3),  # wrong entity
    ("a", "won", "Won", "", 0.1),  # spurious
    ("a", "cup", "Cup", "", 0.5),  # NIL confusion
    ("a", "May", "May", "", 0.5),
    ("b", "Rome", "Rome", "", 0.8),
)


def evaluate(system=SYSTEM, **settings):
    return nifcat.evaluate(GOLD, system, settings=nifcat.Settings(**settings))


@pytest.mark.parametrize(
    ("settings", "end_to_end"),
    [
        ({}, (6, 6, 2)),
        ({"measure": "recognition"}, (6, 6, 4)),
        ({"measure": "disambiguation"}, (6, 4, 2)),
        ({"measure": "overlap"}, (6, 6, 3)),
        # Knicks and New York are one entity, and NIL is none.
        ({"measure": "entities"}, (4, 6, 3)),
        ({"threshold": 0.5}, (6, 4, 2)),
        ({"nil": "ignore"}, (5, 6, 2)),
        ({"only": ["ProperForm"]}, (3, 4, 1)),
        ({"only": ["Short name", "Pro-form", "Metonymic"]}, (1, 2, 0)),
        ({"exclude": ["el:Mnt-Full"]}, (4, 4, 1)),
    ],
)
def test_counts(settings, end_to_end):
    result = evaluate(**settings)
    assert counts(result.scores)["s", "EndToEnd"] == end_to_end
    assert (result.signature == evaluate().signature) == (not settings)
    assert "EndToEnd" in nifcat.format_scores(result)


def test_macro_averages_and_the_empty_document():
    result = evaluate(macro=True)
    assert result.score("s").f1 == pytest.approx((1 / 5 + 1 + 1) / 3)
    assert result.score("s", "FullProperForm").recall == pytest.approx((0 + 1) / 2)
    talkative = corpus("s", ("b", "Rome", "Rome"), ("c", "Nothing", "Nothing"))
    assert evaluate(talkative, macro=True).score("s").f1 == pytest.approx(1 / 3)


def test_overlap_is_one_to_one_and_finds_the_best_matching():
    def spans(name, *offsets):
        return nifcat.from_rows(
            name, [{"text": "x" * 9, "begin": b, "end": e, "link": "X"} for b, e in offsets]
        )

    settings = nifcat.Settings(measure="overlap")
    gold = spans("gold", (0, 4), (4, 8))
    # Giving the first gold span its closest prediction would leave the second with none.
    assert (
        nifcat.evaluate(gold, spans("s", (0, 5), (0, 1)), settings=settings).score("s").correct == 2
    )
    assert counts(nifcat.evaluate(gold, spans("s", (0, 4), (1, 3)), settings=settings).scores)[
        "s", "EndToEnd"
    ] == (2, 2, 1)


@pytest.mark.parametrize(
    ("content", "degree", "recall"),
    [
        # Degrees: New York 0.2 or 0.5, Paris and Rome 0.5, It 0, cup and May 1.
        ('ProperForm = 0.5\n"Short name" = 0.2\n[more]\nproform = 0', "lowest", 1.5 / 3.2),
        ('ProperForm = 0.5\n"Short name" = 0.2\n[more]\nproform = 0', "highest", 1.5 / 3.5),
        ("default = 0\nDirect = 1\nFullProperForm = 1", "lowest", 1 / 2),
        ("fel:ProForm nifcat:weight 0 .", "lowest", 2 / 5),
    ],
)
def test_weights(content, degree, recall):
    file = Path("w.ttl" if "fel:" in content else "w.toml")
    file.write_text(content)
    assert [f.recall for f in evaluate(weights=file, degree=degree).fuzzy] == [
        pytest.approx(recall)
    ]


def test_profiles_and_bad_weights():
    assert evaluate(weights="named-entities").fuzzy[0].recall == pytest.approx(1 / 3)
    assert (
        len({evaluate(weights=name).signature for name in ("wikification", "relation-extraction")})
        == 2
    )
    for content, message in (("ProForm = 2", "from 0 to 1"), ("ProFrom = 1", "Did you mean")):
        Path("w.toml").write_text(content)
        with pytest.raises(nifcat.InputError, match=message):
            evaluate(weights="w.toml")


def test_the_sweep_finds_where_the_ranking_changes():
    strict = corpus("strict", ("b", "Rome", "Rome"))
    broad = corpus("broad", ("a", "It", "Knicks"), ("a", "May", "May"))
    # Both have precision 1, and their recalls are in the ratio 1 to 2α.
    rankings = nifcat.evaluate(GOLD, broad, strict, settings=nifcat.Settings(sweep=True)).rankings
    assert [(r.alpha, r.systems[0]) for r in rankings] == [(0, "strict"), (0.501, "broad")]


@pytest.mark.parametrize(
    ("by", "label", "category", "expected"),
    [
        ("corpus", "y", "EndToEnd", (1, 1, 1)),
        ("document", "a", "EndToEnd", (5, 5, 1)),
        ("document", "a", "FullProperForm", (2, 1, 0)),
        ("type", "LOC", "All", (3, 2, 1)),
        ("combination", "Full name, Direct", "All", (3, 2, 1)),
    ],
)
def test_slices(by, label, category, expected):
    result = evaluate(by=by)
    assert counts(s for s in result.slices if s.slice == label)["s", category] == expected
    assert all(label in nifcat.format_scores(result, form) for form in ("table", "csv", "turtle"))


def test_each_outcome():
    assert [(o.mention, o.outcome) for o in nifcat.outcomes(evaluate())] == [
        ("New York", "wrong span"),
        ("York", "wrong span"),
        ("Paris", "wrong entity"),
        ("It", "missed"),
        ("won", "spurious"),
        ("cup", "NIL confusion"),
        ("May", "correct"),
        ("Rome", "correct"),
    ]


@given(gold_and_system(), st.sampled_from(list(load_measures())))
def test_outcomes_add_up_to_the_table_in_any_input_order(sets, measure):
    settings = nifcat.Settings(measure=measure)
    sets[0].documents[0].annotations[0].link = "https://en.wikipedia.org/wiki/Z"
    result, found = nifcat.evaluate(*sets, settings=settings), Counter()
    for o in nifcat.outcomes(result):
        right = ["All", "EndToEnd"] * (o.outcome == "correct")
        rows = ["All", "EndToEnd", *o.categories] if o.gold else []
        found.update((row, "gold") for row in rows)
        found.update((row, "predicted") for row in (rows or ["EndToEnd"]) if o.predicted)
        found.update((row, "correct") for row in right + o.correct_categories)
    for score in result.scores:
        assert all(
            found[score.category, n] == getattr(score, n) for n in ("gold", "predicted", "correct")
        )
    for document in (*sets[0].documents, *sets[1].documents):
        document.annotations.reverse()
    assert nifcat.evaluate(*sets, settings=settings).scores == result.scores


def test_the_error_list_as_files(example):
    for name in ("e.csv", "e.jsonl"):
        scores = run_json("evaluate", "gold.ttl", *SYSTEMS, "--errors", name)["scores"]
    rows = list(csv.DictReader(Path("e.csv").read_text("utf-8-sig").splitlines()))
    lines = [json.loads(line) for line in Path("e.jsonl").read_text().splitlines()]
    assert [row["outcome"] for row in rows] == [line["outcome"] for line in lines]
    assert sum(row["outcome"] == "correct" for row in rows) == sum(
        s["correct"] for s in scores if s["category"] == "All"
    )
    nifcat.convert("gold.ttl", "gold.csv")
    assert (
        "is an input"
        in run("evaluate", "gold.csv", *SYSTEMS, "--errors", "gold.csv", status=2).stderr
    )


def test_intervals_and_tests_agree_with_scipy(paper):
    settings = nifcat.Settings(intervals=True, by="document")
    result = nifcat.evaluate(paper[0], paper[1], paper[4], settings=settings)
    assert "36 documents" in result.notes[0]
    rows = np.array(
        [(s.correct, s.gold + s.predicted) for s in result.slices if s.category == "EndToEnd"]
    )

    def f1(indexes, axis):
        correct, size = np.moveaxis(rows[indexes.astype(int)], -1, 0).sum(axis)
        return 2 * correct / size

    first, second = np.arange(0, 72, 2), np.arange(1, 72, 2)
    theirs = stats.bootstrap([first], f1, method="percentile", random_state=1).confidence_interval
    ours = next(i for i in result.intervals if i.category == "EndToEnd")
    assert (ours.f1_low, ours.f1_high) == pytest.approx(theirs, abs=0.003)
    test = stats.permutation_test(
        [first, second],
        lambda a, b, axis: f1(a, axis) - f1(b, axis),
        permutation_type="samples",
        random_state=1,
    )
    ours = next(t for t in result.tests if t.category == "EndToEnd")
    assert (ours.difference, ours.p) == (
        pytest.approx(test.statistic),
        pytest.approx(test.pvalue, abs=0.012),
    )
    fuzzy = next(t for t in result.tests if t.alpha == 1)
    assert fuzzy.p == pytest.approx(ours.p)


def test_holm():
    assert adjust_by_holm(np.array([0.04, 0.01, 0.03])) == pytest.approx([0.06, 0.03, 0.06])


@pytest.mark.parametrize(("macro", "unit"), [(False, "9 sentences"), (True, "4 documents")])
def test_resampling_is_seeded_and_says_its_unit(example, macro, unit):
    def result(seed):
        settings = nifcat.Settings(intervals=True, seed=seed, resamples=500, macro=macro)
        return nifcat.evaluate("gold.ttl", SYSTEMS[0], f"same={SYSTEMS[0]}", settings=settings)

    first = result(1)
    assert first == result(1)
    assert first.intervals != result(2).intervals
    assert {test.p for test in first.tests} == {1}
    assert unit in first.notes[-1]
    interval = next(i for i in first.intervals if i.category == "EndToEnd")
    assert interval.f1_low < first.score("Namely").f1 < interval.f1_high
