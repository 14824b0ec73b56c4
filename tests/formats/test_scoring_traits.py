"""Optional labels, parts, protocols and ranks survive `convert`, or a notice says otherwise."""

from pathlib import Path

import pytest

import nifcat
from nifcat.corpus.links import normalize_link
from tests.support.basics import counts

pytestmark = pytest.mark.usefixtures("here")

LOSSLESS = ["turtle", "nquads", "jsonld", "jsonl", "simple-jsonl", "csv", "tsv", "xlsx"]
TEXT = "Mandan, North Dakota met Norway in 1999."
SHEET = f"""document,begin,end,link,optional,part of,metonymic,rank,candidates,protocol,text
1,0,20,Q1,,,,,,hipe,"{TEXT}"
1,0,20,Q2,,0 to 20,,,,,
1,0,6,Q3,,0 to 20 Q1,,,,,
1,8,20,Q4,yes,0 to 20 Q1,,,,,
1,14,20,Q5,,8 to 20,,,,,
1,25,31,Q7|Q6,,,,,Q6|Q7|Q8,,
1,25,31,Q9,,,yes,,,,
1,35,39,Q10,yes,,,3,,,
"""


def identify(annotation):
    return annotation.begin, annotation.end, normalize_link(annotation.link)


def describe(corpus):
    """Everything that decides how the corpus is scored."""
    return {
        (document.corpus, document.id): (
            document.text,
            document.protocol,
            document.evaluation_span,
            {
                identify(a): (
                    a.optional,
                    sorted(map(identify, a.part_of)),
                    a.metonymic,
                    a.rank,
                    a.candidates,
                    a.degree,
                )
                for a in document.annotations
            },
        )
        for document in corpus.documents
    }


@pytest.fixture
def sheet():
    Path("in.csv").write_text(SHEET)
    return "in.csv"


def test_a_sheet_states_them_all(sheet):
    (document,) = nifcat.read(sheet).documents
    labels = {a.link.rpartition("/")[2]: a for a in document.annotations}
    parents = {name: a.part_of[0].link[-2:] for name, a in labels.items() if a.part_of}
    assert document.protocol == "hipe"
    assert parents == {"Q2": "Q1", "Q3": "Q1", "Q4": "Q1", "Q5": "Q4"}
    assert [name for name, a in labels.items() if a.optional] == ["Q4", "Q10"]
    assert [name for name, a in labels.items() if a.metonymic] == ["Q9"]
    assert {name: a.rank for name, a in labels.items() if a.rank} == {"Q7": 1, "Q6": 2, "Q10": 3}
    assert len(labels["Q7"].candidates) == 3


@pytest.mark.parametrize("format", LOSSLESS)
def test_they_survive_convert(sheet, format, notices):
    before = nifcat.convert(sheet, "out", format).corpus
    assert describe(nifcat.read("out", format=format)) == describe(before)
    assert "Left out" not in notices.text


@pytest.mark.parametrize("suffix", ["ttl", "jsonl", "csv", "xlsx"])
def test_an_elevant_benchmark_survives_convert(data, suffix):
    folder = data / "benchmarks/elevant"
    gold, system = (
        folder / f"{name}/news-fair-v2.jsonl.gz" for name in ("gold", "systems/ambiverse")
    )
    before = nifcat.convert(gold, f"out.{suffix}").corpus
    assert {document.protocol for document in before.documents} == {"elevant"}
    assert any(a.optional for a in before.annotations())
    assert any(a.part_of for a in before.annotations())
    after = nifcat.read(f"out.{suffix}")
    assert describe(after) == describe(before)
    answers = nifcat.read(system)
    scores = [counts(nifcat.evaluate(corpus, answers).scores) for corpus in (before, after)]
    assert scores[0] == scores[1]


def test_prediction_lines_say_that_they_lose_parts(sheet, notices):
    nifcat.convert(sheet, "out.jsonl", "elevant-predictions")
    assert notices.messages == ["Left out of out.jsonl: the parts of labels."]
    links = {a.link.rpartition("/")[2] for a in nifcat.read("out.jsonl").annotations()}
    assert links == {"Q1", "Q6", "Q7", "Q9", "Q10"}


def test_neleval_says_what_it_loses_and_keeps_the_order_of_ranks(sheet, notices):
    nifcat.convert(sheet, "out.tsv", "neleval")
    assert notices.messages == [
        "Left out of out.tsv: the texts, the protocol, which labels are optional, "
        "the parts of labels, which links are metonymic, candidates."
    ]
    assert Path("out.tsv").read_text().splitlines()[1].split("\t")[3::3] == ["Q7", "Q6", "Q9"]


def test_nifcats_own_lines_do_not_take_elevants_protocol():
    rows = [{"text": TEXT, "mention": "Norway", "link": "Q20"}]
    nifcat.write(nifcat.from_rows("mine", rows), "out.jsonl")
    assert nifcat.read("out.jsonl").documents[0].protocol == "paper"


BOTH = (
    '{"id": 0, "text": "Oslo", "labels": [{"span": [0, 4], "entity_id": "Q585"}], '
    '"entity_mentions": [{"span": [0, 4], "id": "Q1"}]}'
)


def convert_and_list_links(source, **options):
    nifcat.convert(source, "out.ttl", **options)
    return [a.link.rpartition("/")[2] for a in nifcat.read("out.ttl").annotations()]


@pytest.mark.parametrize(
    "source", ["gold.jsonl", "gold/a.jsonl", "a.benchmark.jsonl", "gold=a.jsonl"]
)
def test_convert_takes_the_labels_of_a_gold_file_that_also_has_predictions(source, notices):
    path = Path(source.removeprefix("gold="))
    path.parent.mkdir(exist_ok=True)
    path.write_text(BOTH)
    assert convert_and_list_links(source) == ["Q585"]
    assert "Its labels were read" in notices.text
    assert convert_and_list_links(source, format="elevant-predictions") == ["Q1"]


def test_empty_lists_of_predictions_beside_labels_are_ambiguous():
    Path("kore50.jsonl").write_text(BOTH.replace('{"span": [0, 4], "id": "Q1"}', ""))
    with pytest.raises(nifcat.InputError, match="Give it as gold=PATH for its labels"):
        nifcat.convert("kore50.jsonl", "out.ttl")


def test_convert_says_so_when_it_takes_the_predictions_of_a_systems_file(notices):
    Path("refined.jsonl").write_text(BOTH)
    assert convert_and_list_links("refined.jsonl") == ["Q1"]
    assert "Its predictions were read. Give it as gold=PATH for its labels." in notices.text
