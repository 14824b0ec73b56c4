"""What format version 1 wrote still opens whole. Nothing in the folder `1` may ever be changed."""

import json
from pathlib import Path

import pytest

import nifcat
from tests.released.stores import load_quads
from tests.support.basics import run_json

FOLDER = Path(__file__).with_name("1")
SYSTEMS = [FOLDER / "site/Linkmore.ttl", FOLDER / "site/Namely.ttl"]
SCORES = json.loads((FOLDER / "scores.json").read_text("utf-8"))
STATS = json.loads((FOLDER / "stats.json").read_text("utf-8"))


def assert_released_scores(found):
    for table in ("scores", "fuzzy"):
        assert len(found[table]) == len(SCORES[table])
        for row, released in zip(found[table], SCORES[table], strict=True):
            assert {key: row[key] for key in released} == pytest.approx(released)
    # Only the version of nifcat, which comes first, may differ.
    assert found["signature"].split("|")[1:] == SCORES["signature"].split("|")[1:]


@pytest.mark.parametrize(
    "gold", ["gold.csv", "gold.jsonl", "gold.jsonld", "gold.xlsx", "site/gold.ttl", "site/gold.nq"]
)
def test_each_gold_file_gives_the_released_scores(gold):
    assert_released_scores(run_json("evaluate", FOLDER / gold, *SYSTEMS))


def test_the_systems_quads_give_the_released_scores():
    systems = [system.with_suffix(".nq") for system in SYSTEMS]
    assert_released_scores(run_json("evaluate", FOLDER / "site/gold.nq", *systems))


@pytest.mark.parametrize("file", ["suggested.ttl", "suggested.xlsx", "merged.xlsx"])
def test_annotators_files_have_their_released_sizes(file):
    [released] = [about for about in STATS["sets"] if about["name"] == Path(file).stem]
    [found] = run_json("stats", FOLDER / file)["sets"]
    assert {key: found[key] for key in released} == released


def test_a_released_store_gives_the_released_scores(store):
    load_quads(FOLDER / "store.nq", store)
    sets = ["gold", "Linkmore", "Namely"]
    assert_released_scores(run_json("evaluate", *sets, "--endpoint", store))
    for name in nifcat.named_queries():
        on_files = nifcat.query(name, FOLDER / "site/gold.ttl", *SYSTEMS)
        assert len(nifcat.query(name, *sets, endpoint=store).rows) == len(on_files.rows), name
    nifcat.publish(f"new={SYSTEMS[1]}", endpoint=store)
    beside = run_json("evaluate", "gold", "new", "Namely", "--endpoint", store)["scores"]
    new, old = ([row["correct"] for row in beside if row["system"] == n] for n in ("new", "Namely"))
    assert new == old != []
