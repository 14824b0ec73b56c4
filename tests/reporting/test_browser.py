"""The report in a real browser, as a researcher goes through it."""

from collections import Counter

import pytest
from playwright.sync_api import expect

import nifcat
from tests.reporting.browsing import download, fits_the_window, is_in_sight, read_count, visit
from tests.support.basics import MARKUP

VIEWS = ["", "categories", "outcomes", "compare", "documents", "curves"]


@pytest.fixture(scope="module")
def written(paper, tmp_path_factory):
    """The report on the paper's data, and its evaluation."""
    path = tmp_path_factory.mktemp("report") / "report.html"
    return path, nifcat.report(*paper, output=path)


@pytest.fixture
def path(written):
    return written[0]


def read_view(page):
    return page.url, page.inner_text("#view")


def test_from_the_benchmarks_to_a_mention_and_back_with_a_reload_at_each_step(path, page):
    visit(page, path)
    steps = [
        ('[title^="TagME on VoxEL"]', "h2", "Scores by category on VoxEL"),
        ('[title^="TagME, Short name"]', "#cell h3", "TagME: Short name"),
        ("#tallies >> text=wrong entity", "h2", "Outcomes"),
        (".place >> nth=3", "#detail", "TagME: wrong entity"),
        (".controls >> text=Next", "#detail", "Choose a mark"),
    ]
    seen = []
    for target, selector, words in steps:
        seen.append(read_view(page))
        page.click(target)
        expect(page.locator(selector)).to_contain_text(words)
        before = read_view(page)
        page.reload()
        page.wait_for_selector("nav a")
        assert read_view(page) == before
    for _, words in reversed(seen):
        page.go_back()
        expect(page.locator("#view")).to_have_text(words, use_inner_text=True)


def test_the_summary_gives_its_verdict_on_chance(path, page):
    visit(page, path)
    summary = page.inner_text("#summary")
    assert "0.06 ahead of TagME. That gap is unlikely to be chance (p = 0.017)." in summary


def test_back_returns_to_the_place_in_a_long_list(path, page):
    visit(page, path, view="outcomes")
    page.click(".place >> nth=40")
    expect(page.locator(".pane [aria-current]").first).to_be_in_viewport()
    page.go_back()
    expect(page.locator(".place").nth(40)).to_be_in_viewport()


def test_a_fuzzy_cell_lists_only_the_mentions_that_count(path, page):
    visit(page, path, view="categories", row="alpha0", system="TagME")
    page.click("#cell h4 a")
    assert read_count(page) == 774


def test_a_metonymic_error_says_which_gold_link_is_the_metonymic_one(path, page):
    visit(page, path, view="outcomes", row="MetonymicReference", system="TagME", words="Iran")
    first = page.locator(".outcomes li").first
    gold = first.locator(".gold").inner_text()
    assert "Islamic Republic of Iran (Short name, Metonymic)" in gold
    assert "Iran (Full name, Related)" in gold
    assert "alternative of another category → Iran" in first.locator(".answer").inner_text()


def test_filters_groups_and_the_download_agree_with_the_list_of_outcomes(written, page):
    path, evaluation = written
    outcomes = list(nifcat.outcomes(evaluation))
    errors = [outcome for outcome in outcomes if outcome.outcome != "correct"]
    visit(page, path, view="outcomes")
    assert read_count(page) == len(outcomes)

    page.get_by_label("Group by").select_option("form")
    [(words, count)] = Counter(error.mention for error in errors).most_common(1)
    expect(page.locator("#groups tbody tr").first).to_contain_text(f"{words}{count}")
    page.click("#groups tbody a >> nth=0")
    expect(page.locator("#count")).to_have_text(f"{count} outcomes")

    visit(page, path, view="outcomes", corpus="ACE04", system="AIDA", outcome="errors")
    page.get_by_label("Words").press_sequentially("isra")
    page.get_by_role("searchbox", name="Entity").fill("Israel")
    expected = [
        (error.begin, error.end, error.outcome)
        for error in errors
        if (error.system, error.corpus) == ("AIDA", "ACE04")
        and "isra" in error.mention.lower()
        and "israel" in " ".join(error.gold_names + error.predicted_names).lower()
    ]
    page.reload()
    rows = download(page, "outcomes")
    assert sorted((int(r["begin"]), int(r["end"]), r["outcome"]) for r in rows) == sorted(expected)
    assert read_count(page) == len(expected) > 0

    visit(page, path, view="outcomes", group="confusion", outcome="wrong entity")
    counts = [int(row["Errors"]) for row in download(page, "groups")]
    assert counts == sorted(counts, reverse=True)
    assert sum(counts) == sum(error.outcome == "wrong entity" for error in errors)


def test_two_systems_differ_by_what_diff_finds(paper, path, page):
    systems = {corpus.name: corpus for corpus in paper}
    found = nifcat.diff(systems["AIDA"], systems["TagME"], gold=paper[0])
    labels = {c.name: c.label for c in paper[0].vocabulary.categories.values()} | {"All": "All"}
    visit(page, path, view="compare", system="TagME", other="AIDA")
    table = {row["Who is right"]: row for row in download(page, "comparison")}
    for category, fixed, broke in found.counts[:-1]:
        row = table[labels[category]]
        assert (int(row["Only TagME"]), int(row["Only AIDA"])) == (fixed, broke)
    page.click('[data-key="CommonForm second"]')
    expect(page.locator("#count")).to_contain_text(f"{table['Common form']['Only AIDA']} span")
    page.click(".place >> nth=0")
    expect(page.locator("#detail")).to_contain_text("AIDA: correct")


def test_the_panes_have_the_text_and_move_together(paper, path, page):
    longest = max(paper[0].documents, key=lambda document: len(document.text))
    visit(page, path, view="documents", doc=f"{longest.corpus}/{longest.id}")
    panes = page.locator(".pane")
    for pane in panes.all():
        assert "".join(pane.locator("[data-offset]").all_text_contents()) == longest.text
    first_offset = """pane => Number([...pane.querySelectorAll("[data-offset]")]
        .find(piece => piece.offsetTop >= pane.scrollTop).dataset.offset)"""
    for moved, other in ((0, 1), (1, 0)):
        before = panes.nth(other).evaluate("pane => pane.scrollTop")
        panes.nth(moved).evaluate("pane => pane.scrollBy(0, 900)")
        page.wait_for_function(f"document.querySelectorAll('.pane')[{other}].scrollTop > {before}")
        one, two = (pane.evaluate(first_offset) for pane in panes.all())
        assert one > 500
        assert abs(one - two) < 80


def test_the_keyboard_alone_is_enough(path, page):
    visit(page, path, view="categories", row="ShortProperForm", system="TagME")
    page.focus("#heat [aria-current]")
    for key in ("ArrowLeft", "ArrowUp", "Enter"):
        page.keyboard.press(key)
    expect(page.locator("#cell h3")).to_have_text("Spotlight: Full name")
    expect(page.locator("#heat [aria-current]")).to_be_focused()
    for view in VIEWS:
        visit(page, path, view=view)
        presses = 0
        while not page.evaluate("document.activeElement.closest('footer')") and presses < 30:
            page.keyboard.press("Tab")
            presses += 1
        assert presses < 30, view
    visit(page, path, view="outcomes")
    page.focus(".place >> nth=0")
    page.keyboard.press("ArrowDown")
    words = page.inner_text(".place >> nth=1")
    page.keyboard.press("Enter")
    expect(page.locator("#detail mark").first).to_have_text(words)
    expect(page.locator(".pane [aria-current]").first).to_be_focused()


def test_a_narrow_window(path, page):
    page.set_viewport_size({"width": 390, "height": 750})
    for view in VIEWS:
        visit(page, path, view=view, intervals="yes")
        assert fits_the_window(page), view
    visit(page, path, view="categories")
    cell = page.locator('[title^="TagME, Alias"]')
    cell.scroll_into_view_if_needed()
    assert page.evaluate("document.querySelector('#heat').parentNode.scrollLeft") > 0
    assert is_in_sight(page.get_by_role("rowheader", name="Alias"))
    cell.click()
    expect(page.locator("#cell h3")).to_have_text("TagME: Alias")
    expect(page.locator("#cell h3")).to_be_in_viewport()


def test_spans_nil_namesakes_and_made_up_mentions_are_shown_for_what_they_are(here, page):
    def list_rows(*mentions):
        text = "😀 Old Berlin and Bonn and Orla"
        return [{"text": text, "mention": words, "link": link} for words, link in mentions]

    gold = list_rows(("Old Berlin", "Berlin"), ("Bonn", "Bonn"), ("Orla", "NIL"))
    german = "https://de.wikipedia.org/wiki/Bonn"
    mine = list_rows(("Berlin", "Berlin"), ("Bonn", german), ("Orla", "Orla"), ("Rome", "Rome"))
    nifcat.report(gold, mine, output="report.html")
    visit(page, view="outcomes")
    shown = " ".join(page.inner_text(".outcomes").split())
    assert "wrong span; it chose the span Berlin" in shown
    assert "Gold: Bonn [en] ✗ rows-2: wrong entity → Bonn [de]" in shown
    assert "Gold: NIL" in shown
    assert "Rome (not found in the text) + rows-2: spurious → Rome" in shown
    visit(page, view="documents")
    assert page.locator(".pane .linked").all_inner_texts() == ["Berlin", "Bonn", "Orla"]


def test_a_book_is_shown_in_parts(here, page):
    rows = [
        {"document": "d", "begin": n, "end": n + 4, "link": "Oslo"} for n in range(0, 10_000, 5)
    ]
    rows[0]["text"] = "Oslo " * 2000
    nifcat.report(rows, rows[-1:], output="report.html")
    visit(page, view="outcomes", outcome="correct")
    page.click(".place")
    expect(page.locator(".pane [aria-current]")).to_be_in_viewport()
    assert page.locator(".pane .sign").count() < 1000


def test_corpus_text_stays_text_and_only_web_links_are_links(here, page):
    words = f"={MARKUP}"
    row = {"text": f"😀 {words} <!--", "mention": words, "link": "javascript://%0Aalert(1)"}
    names = MARKUP, "$a_" + MARKUP, "__proto__"
    nifcat.report(*(nifcat.from_rows(name, [row]) for name in names), output="report.html")
    for view in VIEWS:
        visit(page, view=view, group="constructor", at=MARKUP, system=MARKUP, form=MARKUP)
        assert page.locator("img[src=x], a[href^=javascript]").count() == 0
    visit(page, view="outcomes")
    assert page.inner_text("mark") == words
    assert download(page, "outcomes")[0]["mention"] == f"'{words}"
