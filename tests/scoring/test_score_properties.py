import copy

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

import nifcat
from tests.support.strategies import gold_and_system

alphas = st.floats(0, 1)


def fuzzy(gold, system, alpha):
    return nifcat.evaluate(gold, system, settings=nifcat.Settings(alphas=[alpha])).fuzzy[0]


@given(gold_and_system(), alphas)
def test_fuzzy_scores_lie_between_0_and_1(sets, alpha):
    score = fuzzy(*sets, alpha)
    assert 0 <= score.recall <= 1
    assert 0 <= score.f1 <= 1


@given(gold_and_system())
def test_with_all_degrees_1_fuzzy_scores_are_the_crisp_ones(sets):
    score, crisp = fuzzy(*sets, 1), nifcat.evaluate(*sets).score("system")
    assert (score.recall, score.f1) == pytest.approx((crisp.recall, crisp.f1))


@given(gold_and_system(), st.floats(0, 0.99))
def test_missing_a_mention_of_higher_degree_costs_more(sets, alpha):
    gold, _ = sets
    categories = gold.vocabulary.categories
    by_strictness = {
        all(categories[c].strict for a in annotations for c in a.categories): (index, span)
        for index, document in enumerate(gold.documents)
        for span, annotations in document.mentions().items()
    }
    assume(len(by_strictness) == 2)

    def recall_without(index, span):
        system = copy.deepcopy(gold, {id(gold.vocabulary): gold.vocabulary})
        document = system.documents[index]
        document.annotations = [a for a in document.annotations if (a.begin, a.end) != span]
        return fuzzy(gold, system, alpha).recall

    assert recall_without(*by_strictness[True]) < recall_without(*by_strictness[False])


@given(gold_and_system())
def test_a_gold_standard_scores_1_against_itself(sets):
    result = nifcat.evaluate(sets[0], sets[0])
    assert {row.f1 for row in result.scores + result.fuzzy if row.gold} == {1}


@given(gold_and_system(), st.sampled_from(["ttl", "nt", "nq", "trig", "rdf", "jsonld"]))
def test_scores_survive_a_round_trip(here, sets, suffix):
    for corpus in sets:
        nifcat.write(corpus, f"{corpus.name}.{suffix}")
    assert nifcat.evaluate(f"gold.{suffix}", f"system.{suffix}") == nifcat.evaluate(*sets)
