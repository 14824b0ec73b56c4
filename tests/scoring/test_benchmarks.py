"""The published results of ELEVANT, of HIPE-2022 and of the paper's journal version."""

import pytest

import nifcat
from tests.support.basics import counts, run_json, table


def compute_f1(true_positives, false_positives, false_negatives):
    return 200 * true_positives / (2 * true_positives + false_positives + false_negatives)


@pytest.mark.parametrize("name", ["elevant", "hipe"])
def test_default_settings_give_the_published_counts(data, name):
    folder = data / "benchmarks" / name
    systems = sorted((folder / "systems").iterdir())
    slices = run_json("evaluate", folder / "gold", *systems, "--by", "corpus")["slices"]
    found = {
        (row["slice"], row["system"]): (
            row["correct"],
            row["predicted"] - row["correct"],
            row["gold"] - row["correct"],
        )
        for row in slices
        if row["category"] == "EndToEnd"
    }
    expected = {(row["benchmark"], row["system"]): row for row in table(folder / "EXPECTED.tsv")}
    assert found.keys() == expected.keys()
    for key, row in expected.items():
        published = tuple(int(row[column]) for column in ("tp", "fp", "fn"))
        by_rules = tuple(int(row[f"{column}_by_rules"]) for column in ("tp", "fp", "fn"))
        if published == by_rules:
            assert found[key] == published, key
        assert compute_f1(*found[key]) == pytest.approx(compute_f1(*published), abs=0.7), key


def test_the_journals_output_gives_its_24_rows(data):
    folder = data / "benchmarks/journal"
    expected = {
        (row["system"], row["category"]): tuple(
            int(row[column]) for column in ("gold", "predicted", "correct")
        )
        for row in table(folder / "EXPECTED.tsv")
    }
    assert len(expected) == 24
    result = nifcat.evaluate(data / "paper/gold", folder / "Spotlight-coref")
    assert counts(result.scores) == expected


@pytest.mark.parametrize("suffix", ["ttl", "jsonl"])
def test_a_converted_benchmark_scores_the_same(data, here, suffix):
    folder, name = data / "benchmarks/elevant", "news-fair-v2"
    gold, system = folder / f"gold/{name}.jsonl.gz", folder / f"systems/wat/{name}.jsonl.gz"
    nifcat.convert(gold, f"{name}.{suffix}")
    converted = nifcat.evaluate(f"{name}.{suffix}", f"wat={system}")
    assert converted.scores == nifcat.evaluate(gold, f"wat={system}").scores
