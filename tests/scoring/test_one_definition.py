"""Tables, named queries, outcomes and real endpoints all give the counts that the rules give."""

from collections import Counter

import pytest

import nifcat
from tests.scoring.by_the_rules import count_by_the_rules
from tests.scoring.random_benchmarks import make_benchmark
from tests.support.basics import counts

SEEDS = range(4)


def read_scores(answer, vocabulary):
    """The rows of the named query `scores`, in the form that `counts` gives."""

    def name(category):
        return "All" if category.endswith("#Annotation") else vocabulary.name(category)

    return {
        (row["system"], name(row["category"])): tuple(
            int(row[column]) for column in ("mentions", "predicted", "correct")
        )
        for row in answer.rows
    }


def assert_queries_agree(result, *sets, **where):
    from_query = read_scores(nifcat.query("scores", *sets, **where), result.vocabulary)
    for key, expected in counts(result.scores).items():
        if key[1] != "EndToEnd":
            assert from_query.get(key, (0, 0, 0)) == expected, key
    fuzzy = {row["system"]: float(row["f1"]) for row in nifcat.query("fuzzy", *sets, **where).rows}
    assert fuzzy == pytest.approx({s.system: s.f1 for s in result.fuzzy if s.alpha == 0.5})


@pytest.mark.parametrize("seed", range(20))
def test_evaluate_follows_the_rules(seed):
    gold, *systems = make_benchmark(seed)
    found = counts(nifcat.evaluate(gold, *systems).scores)
    for system in systems:
        assert found[system.name, "EndToEnd"] == count_by_the_rules(gold, system)


@pytest.mark.parametrize("seed", SEEDS)
def test_the_named_queries_agree(seed):
    sets = make_benchmark(seed)
    assert_queries_agree(nifcat.evaluate(*sets), *sets)
    sizes = {row["name"]: int(row["documents"]) for row in nifcat.query("sets", *sets).rows}
    assert sizes == {corpus.name: len(corpus.documents) for corpus in sets}


@pytest.mark.parametrize("seed", SEEDS)
def test_the_outcomes_add_up(seed):
    result, found = nifcat.evaluate(*make_benchmark(seed)), Counter()
    for outcome in nifcat.outcomes(result):
        is_correct = outcome.outcome == "correct"
        for row in ["EndToEnd", *outcome.categories]:
            found[outcome.system, row, "gold"] += bool(outcome.gold)
            found[outcome.system, row, "predicted"] += bool(outcome.predicted)
        for row in ["EndToEnd", *outcome.correct_categories]:
            found[outcome.system, row, "correct"] += is_correct
    for (system, row), expected in counts(result.scores).items():
        if row != "All":
            columns = ("gold", "predicted", "correct")
            assert tuple(found[system, row, column] for column in columns) == expected, row


@pytest.mark.parametrize("seed", SEEDS)
def test_slices_add_up(seed):
    result = nifcat.evaluate(*make_benchmark(seed), by="document")
    for (system, row), expected in counts(result.scores).items():
        slices = [s for s in result.slices if (s.system, s.category) == (system, row)]
        sums = (sum(s.gold for s in slices), sum(s.predicted for s in slices))
        assert (*sums, sum(s.correct for s in slices)) == expected


@pytest.mark.parametrize("seed", SEEDS[:2])
def test_a_real_endpoint_agrees(store, seed):
    sets = make_benchmark(seed)
    names = list(nifcat.publish(*sets, endpoint=store, force=True))
    for settings in ({}, {"by": "corpus"}, {"macro": True, "degree": "highest"}):
        remote = nifcat.evaluate(*names, endpoint=store, **settings)
        local = nifcat.evaluate(*sets, **settings)
        assert counts(remote.scores) == counts(local.scores)
        assert remote.slices == local.slices
        assert [s.f1 for s in remote.fuzzy] == pytest.approx([s.f1 for s in local.fuzzy])
    assert_queries_agree(nifcat.evaluate(*sets), *names, endpoint=store)
