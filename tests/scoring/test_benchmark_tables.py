"""Many benchmarks at once, and the caveats that go with every result."""

import re
from pathlib import Path
from xml.etree import ElementTree

import pytest
from playwright.sync_api import expect

import nifcat
from tests.support.basics import counts, run, run_json

ARGUMENTS = ["evaluate", "gold", "full", "partial", "--by", "corpus"]


def save_links(path, *links):
    """A sheet with one document for each link. An empty link leaves its document out."""
    Path(path).parent.mkdir(exist_ok=True)
    rows = [f"{number},0,4,{link}\n" for number, link in enumerate(links) if link]
    Path(path).write_text("document,begin,end,link\n" + "".join(rows))


@pytest.fixture(autouse=True)
def benchmarks(here):
    save_links("gold/news.csv", "Q1", "Q2", "Q3", "Q4")
    save_links("gold/tweets.csv", "Q5", "Q6")
    save_links("full/news.csv", "Q1", "Q2", "Q3", "Q9")
    save_links("full/tweets.csv", "Q5", "Q9")
    save_links("partial/news.csv", "Q1", "Q2", "Q3", "")


def find_row(output, system):
    return next(line for line in output.splitlines() if line.startswith(system)).split()[1:]


def test_a_system_with_no_file_for_a_benchmark_has_a_dash_and_no_average():
    output = run(*ARGUMENTS, "--percent").stdout
    assert find_row(output, "System") == ["news", "tweets", "Average"]
    assert find_row(output, "full") == ["75.0", "50.0", "62.5"]
    assert find_row(output, "partial") == ["85.7", "–", "–"]
    assert [average["system"] for average in run_json(*ARGUMENTS)["averages"]] == ["full"]


def test_each_benchmark_has_its_own_intervals_and_tests():
    result = run_json(*ARGUMENTS, "--intervals", "--resamples", 200)
    with_intervals = {(row["slice"], row["system"]) for row in result["slice_intervals"]}
    assert with_intervals == {("news", "full"), ("news", "partial"), ("tweets", "full")}
    assert {row["slice"] for row in result["slice_tests"]} == {"news"}


def test_latex_bolds_the_best_of_each_benchmark():
    latex = run(*ARGUMENTS, "--percent", "--format", "latex").stdout
    assert re.findall(r"\\textbf\{([\d.]+)\}", latex) == ["85.7"]


def test_without_categories_no_row_repeats_the_headline():
    output = run("evaluate", "gold", "full").stdout
    assert "EndToEnd" in output
    assert "α" not in output


@pytest.mark.parametrize("format", ["table", "markdown", "latex", "csv", "json", "turtle"])
def test_the_protocol_and_the_caveats_are_in_every_format(format):
    output = " ".join(run(*ARGUMENTS, "--format", format).stdout.split())
    assert "NIL is a link" in output
    assert "partial has no answer for 1 document" in output


def test_the_caveats_are_in_the_report_and_in_each_figure():
    run("report", "gold", "full", "partial", "-o", "report.html", "--plots", "figures")
    figures = list(Path("figures").glob("*.svg"))
    assert figures
    assert "no answer for 1 document" in Path("report.html").read_text("utf-8")
    for path in figures:
        words = " ".join(ElementTree.parse(path).getroot().itertext()).split()
        assert "no answer for 1 document" in " ".join(words), path


def test_entities_listed_on_a_dummy_span_are_separate():
    for name, links in (("listed", "Q1 Q2 Q3"), ("found", "Q1 Q2 Q8 Q9")):
        rows = "".join(f"d,0,0,{link}\n" for link in links.split())
        Path(f"{name}.csv").write_text("document,begin,end,link\n" + rows)
    result = nifcat.evaluate("listed.csv", "found.csv", measure="entities")
    assert counts(result.scores)["found", "EndToEnd"] == (3, 4, 2)


def test_many_mentions_of_one_entity_are_one_entity():
    rows = "".join(f"d,{5 * n},{5 * n + 4},Q1\n" for n in range(5000))
    Path("many.csv").write_text("document,begin,end,link\n" + rows)
    result = nifcat.evaluate("many.csv", "same=many.csv", measure="entities")
    assert counts(result.scores)["same", "EndToEnd"] == (1, 1, 1)


def test_a_file_for_another_benchmark_with_the_same_documents_gets_a_dash():
    for path in ("truth/news", "truth/blogs", "mine/news", "mine/blogs-short"):
        Path(path).parent.mkdir(exist_ok=True)
        text = "Oslo is wet" if "news" in path else "Rome is dry"
        Path(f"{path}.csv").write_text(f"document,text,begin,end,link\n1,{text},0,4,Q1\n")
    output = run("evaluate", "truth", "mine", "--by", "corpus").stdout
    assert find_row(output, "mine") == ["–", "1.00", "–"]
    assert "its blogs-short has the same documents" in output


def test_a_system_that_was_run_on_none_of_the_benchmarks_is_a_row_of_dashes():
    Path("other.csv").write_text("document,begin,end,link\nelsewhere,0,4,Q1\n")
    output = run("evaluate", "gold/news.csv", "partial", "other.csv", "--by", "corpus").stdout
    assert find_row(output, "other") == ["–", "–"]
    run("evaluate", "gold/news.csv", "other.csv", "--by", "corpus", status=2)


def test_the_signature_does_not_depend_on_the_name_of_a_systems_file():
    by_folder, by_file = (
        run_json("evaluate", "gold/news.csv", system)["signature"]
        for system in ("partial", "partial/news.csv")
    )
    assert by_folder == by_file


def test_the_report_has_the_benchmarks_and_leads_down_to_one(here, page):
    run("report", "gold", "full", "partial", "-o", "report.html")
    page.goto((here / "report.html").as_uri())
    rows = page.locator("#benchmarks tbody tr").all_inner_texts()
    assert [row.split() for row in rows[1:]] == [
        ["full", "0.75", "0.50", "0.67", "0.62"],
        ["partial", "0.86", "–", "0.67", "–"],
    ]
    page.click("#benchmarks tbody tr:last-child .cell >> nth=1")
    expect(page.locator("#heat thead th")).to_have_text(["Category", "Gold", "full"])
    page.click("nav >> text=Documents")
    assert all("tweets/" in value for value in page.get_by_label("Document").all_inner_texts())
