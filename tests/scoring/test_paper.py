import pytest

import nifcat
from tests.support.basics import counts, expected_counts, run_json, table


def test_the_command_gives_all_144_rows(data):
    systems = sorted((data / "paper/systems").iterdir())
    result = run_json("evaluate", data / "paper/gold", *systems)
    found = {
        (s["system"], s["category"]): (s["gold"], s["predicted"], s["correct"])
        for s in result["scores"]
    }
    assert found == expected_counts(data)


def test_all_66_fuzzy_rows(data, paper):
    settings = nifcat.Settings(alphas=[n / 10 for n in range(11)])
    found = {(f.system, f.alpha): f for f in nifcat.evaluate(*paper, settings=settings).fuzzy}
    rows = table(data / "paper/expected/fuzzy.tsv")
    assert len(rows) == len(found) == 66
    for row in rows:
        score = found[row["system"], float(row["alpha"])]
        expected = [float(row[name]) for name in ("precision", "fuzzy_recall", "fuzzy_f1")]
        assert [score.precision, score.recall, score.f1] == pytest.approx(expected, abs=1e-6)


def test_the_size_of_the_gold_standard(paper):
    (gold,) = nifcat.stats(paper[0])
    assert (gold.documents, gold.mentions, gold.annotations) == (36, 4231, 4830)
    assert gold.categories["CommonForm"] == 2452


def test_no_prediction_is_merged(paper):
    assert sum(system.repairs["reused-iri"] for system in paper[1:]) == 799
    assert sum(system.size for system in paper[1:]) == 9711


def test_scores_and_signature_survive_conversion(data, paper, here):
    for corpus in paper:
        nifcat.write(corpus, f"{corpus.name}.ttl")
    converted = nifcat.evaluate(*(f"{corpus.name}.ttl" for corpus in paper))
    assert counts(converted.scores) == expected_counts(data)
    assert converted.signature == nifcat.evaluate(*paper).signature
