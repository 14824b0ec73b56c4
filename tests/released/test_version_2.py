"""What format version 2 wrote still opens whole. Nothing in the folder `2` may ever be changed."""

import shutil
from pathlib import Path

import nifcat
from tests.released.stores import load_quads
from tests.support.basics import counts

FOLDER = Path(__file__).with_name("2")
DUMPS = [FOLDER / "site/gold.ttl", FOLDER / "site/mine.ttl"]


def assert_released_scores(evaluation):
    by_category = {category: n for (_, category), n in counts(evaluation.scores).items()}
    assert by_category["EndToEnd"] == (3, 3, 2)
    assert by_category["MetonymicReference"] == (1, 1, 0)


def test_the_dumps_give_their_ids_types_and_scores():
    gold = nifcat.read(DUMPS[0])
    assert [document.id for document in gold.documents] == ["1", "2"]
    assert gold.collect_types() == {"urn:nifcat:type:LOC", "urn:nifcat:type:ORG"}
    assert_released_scores(nifcat.evaluate(*DUMPS))


def test_a_set_that_is_published_again_gets_the_same_iris(here):
    shutil.copytree(FOLDER / "site", "site")
    nifcat.publish(DUMPS[0], to="site")
    query = "SELECT ?span ?link { ?span itsrdf:taIdentRef ?link } ORDER BY ?span"
    assert nifcat.query(query, "site/gold.ttl").rows == nifcat.query(query, DUMPS[0]).rows
    assert "system output" in Path("site/mine/index.html").read_text("utf-8")


def test_a_released_store_gives_the_released_scores(store):
    load_quads(FOLDER / "store.nq", store)
    assert_released_scores(nifcat.evaluate("gold@1.0", "mine", endpoint=store))
