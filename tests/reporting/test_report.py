from pathlib import Path

import pytest

import nifcat
from nifcat.reporting.figures import accumulate_best_first
from tests.support.basics import MARKUP, SYSTEMS, run


def test_clicking_through_the_papers_report(paper, here, page):
    evaluation = nifcat.report(*paper, output="report.html")
    page.goto((here / "report.html").as_uri())
    assert page.evaluate("[...document.images].map(image => image.naturalWidth > 0)") == [True] * 3
    cell = page.locator('button[data-system="5"][data-category=ShortProperForm]')
    score = evaluation.score("TagME", "ShortProperForm")
    assert cell.inner_text() == f"{score.f1:.2f}"
    page.check("text=Precision")
    assert cell.inner_text() == f"{score.precision:.2f}"

    cell.click()
    assert page.inner_text("#behind h3") == "TagME: Short name"
    numbers = [int(label.split()[0]) for label in page.locator("#behind label").all_inner_texts()]
    assert (numbers[0], sum(numbers)) == (score.correct, score.gold)
    page.uncheck("#behind input >> nth=0")
    assert "correct" not in page.inner_text("#behind li .soft >> nth=0")
    page.click("text=Show more")
    assert page.locator("#behind li").count() == 200

    words = page.inner_text("#behind li mark >> nth=0")
    page.click("text=in document >> nth=0")
    assert page.inner_text("#detail mark") == words
    assert page.input_value("select.system >> nth=0") == "TagME"
    assert page.locator(".panes .depth2").count() > 0

    cell.focus()
    page.keyboard.press("ArrowLeft")
    page.keyboard.press("ArrowUp")
    page.keyboard.press("Enter")
    assert page.inner_text("#behind h3") == "Spotlight: Full name"
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def test_corpus_text_stays_text_and_only_web_links_are_links(here, page):
    row = {"text": f"😀 {MARKUP} <!--", "mention": MARKUP, "link": "javascript://%0Aalert(1)"}
    nifcat.report(
        nifcat.from_rows(MARKUP, [row]), nifcat.from_rows("$a_" + MARKUP, [row]), output="r.html"
    )
    page.goto((here / "r.html").as_uri())
    page.click("#heat button >> nth=0")
    assert page.inner_text("#behind mark") == MARKUP
    assert page.locator("img[src=x], a[href^=javascript]").count() == 0


@pytest.mark.parametrize(("format", "start"), [("svg", b"<?xml"), ("pdf", b"%PDF")])
def test_plots(example, format, start):
    run("report", "gold.ttl", *SYSTEMS, "--plots", "plots", "--plot-format", format)
    files = {file.stem: file.read_bytes() for file in Path("plots").glob(f"*.{format}")}
    assert sorted(files) == ["alpha", "categories", "combinations", "comparison"]
    assert all(content.startswith(start) for content in files.values())


def test_combinations_are_added_best_first(example):
    evaluation = nifcat.evaluate("gold.ttl", SYSTEMS[0], settings=nifcat.Settings(by="combination"))
    curve = list(accumulate_best_first(evaluation.slices, "Namely"))
    assert (curve[0].f1, curve[-1].correct) == (1, evaluation.score("Namely").correct)
    assert curve[-1].gold >= evaluation.score("Namely").gold > curve[-1].predicted
