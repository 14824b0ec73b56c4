import csv
import html
import io

import pytest

import nifcat
from nifcat.datasets.examples import EXAMPLE
from tests.publishing.serving import EXAMPLE_SETS, make_client, serve_sets
from tests.support.basics import context, mention, run, save


@pytest.fixture(scope="module")
def server():
    with serve_sets(*EXAMPLE_SETS) as url:
        yield url


def show(*sets, **fields):
    return html.unescape(make_client(*sets).get("/", query_string=fields).text)


def read_download(page):
    with page.expect_download() as download:
        page.click("text=Download all rows")
    return list(csv.DictReader(io.StringIO(download.value.path().read_text("utf-8"))))


@pytest.mark.parametrize("width", [1280, 390])
def test_a_category_gives_one_row_for_each_mention_with_a_link_to_it(server, page, width):
    page.set_viewport_size({"width": width, "height": 800})
    page.goto(server)
    page.select_option("[name=category]", label="Singular noun")
    page.click("button:text('Show')")
    mentions = nifcat.stats(EXAMPLE_SETS[0])[0].categories["SingularNounPhrasePoS"]
    assert page.inner_text("#answer") == f"{mentions} rows"
    assert len(read_download(page)) == mentions
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    page.click("text=“Warsaw”")
    assert "in gold" in page.inner_text("h1")
    assert "Full name" in page.inner_text(".card:visible")


def test_paging_and_the_download_give_every_row(server, page):
    page.goto(server)
    page.fill("textarea", "SELECT ?p { GRAPH <urn:nifcat:set:gold> { ?s ?p ?o } }")
    page.click("button:text('Run')")
    shown = page.locator("tbody tr").count()
    while page.locator("[rel=next]").count():
        page.goto(server + page.get_attribute("[rel=next] >> nth=0", "href"))
        shown += page.locator("tbody tr").count()
    assert shown == len(read_download(page)) > 600


def test_back_shows_each_query_with_its_own_answer(server, page):
    page.goto(server)
    for number in (1, 2):
        page.fill("textarea", f"SELECT ({number} AS ?n) {{}}")
        with page.expect_navigation():
            page.click("button:text('Run')")
    for move in (page.go_back, page.reload):
        move()
        assert page.input_value("textarea") == "SELECT (1 AS ?n) {}"
        assert page.inner_text("td") == "1"


def test_a_long_named_query_can_be_edited_and_run(server, page):
    page.goto(f"{server}/?name=scores")
    page.click("summary")
    page.fill("textarea", page.input_value("textarea") + "\nLIMIT 3")
    with page.expect_navigation():
        page.click("button:text('Run')")
    assert page.inner_text("#answer") == "3 rows"


@pytest.mark.parametrize("lines", [1, 2])
def test_a_syntax_error_is_marked_in_the_users_own_line(lines):
    line = "SELECT ?a { ?a a fel:ProForm } LIMIT x"
    query = "\n" * (lines - 1) + line
    on_command_line = run("query", query, EXAMPLE_SETS[0], status=2).stderr
    for message in (show(EXAMPLE_SETS[0], query=query), on_command_line):
        assert f"of line {lines}" in message
        quoted, mark = message.rpartition(f"  {line}")[2].partition("\n")[::2]
        assert not quoted
        assert mark.index("^") - 2 in (line.index("x"), len(line))


def test_a_misspelt_category_gets_a_suggestion():
    query = "SELECT ?a { ?a a fel:MetonimicReference }"
    assert "Did you mean fel:MetonymicReference?" in show(EXAMPLE_SETS[0], query=query)
    assert "Did you mean fel:MetonymicReference?" in run("query", query, EXAMPLE_SETS[0]).stderr
    assert "Did you mean ProForm?" in show(EXAMPLE_SETS[0], name="mentions", category="Profrom")


def test_the_page_compares_with_the_gold_standard_wherever_it_stands(notices):
    assert "compared with gold." in show(EXAMPLE_SETS[1], EXAMPLE_SETS[0], name="fuzzy")
    assert "as system output: Linkmore" in notices.text


def test_nil_is_no_entity(here):
    nil = mention(0, 3, "Zed", "<https://w3id.org/nifcat/NIL/>", more="; a fel:FullProperForm")
    gold = save("gold.ttl", context("Zed"), nil)
    assert "<td>NIL</td>" in show(gold, name="mentions")
    assert ">0 rows<" in show(gold, name="entities")


def test_the_page_refuses_the_comparisons_that_query_refuses():
    gold, other = map(nifcat.read, [EXAMPLE / "gold.ttl", EXAMPLE / "uncategorised.csv"])
    with pytest.raises(nifcat.MismatchError) as refusal:
        nifcat.query("scores", gold, other)
    shown = show(gold, other, name="scores")
    assert str(refusal.value) in shown
    assert "<table" not in shown
    assert "at least one system" in show(gold, name="fuzzy")
    assert "<table" in show(gold, other, name="mentions")


def test_the_page_shows_the_caveats_of_a_comparison(caplog):
    gold, system = map(nifcat.read, [EXAMPLE / "gold.ttl", EXAMPLE / "systems/Namely.ttl"])
    system.documents.pop()
    nifcat.query("scores", gold, system)
    caveat = caplog.messages[-1]
    shown = show(gold, system, name="scores")
    assert "<table" in shown
    assert caveat in shown
