"""One way to browse, on a static site and on the server."""

from functools import cache
from pathlib import Path
from urllib.parse import unquote, urldefrag, urljoin

import pytest
import rdflib
import requests
from bs4 import BeautifulSoup

import nifcat
from nifcat.publishing.browsing.pages import ROWS
from tests.publishing.serving import EXAMPLE_SETS, host_site, make_client, serve_sets
from tests.support.basics import MARKUP, SYSTEMS, context, mention, run, save


@pytest.fixture(scope="module", params=["site", "server"])
def index(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp("hosted")
    is_site = request.param == "site"
    with host_site(folder, *EXAMPLE_SETS) if is_site else serve_sets(*EXAMPLE_SETS) as address:
        yield address


@cache
def fetch(address):
    """The address that answers in the end, and its page if it is one."""
    response = requests.get(address, headers={"Accept": "text/html"})
    assert response.ok, address
    is_page = response.headers["Content-Type"].startswith("text/html")
    return response.url, BeautifulSoup(response.content, "html.parser") if is_page else None


def crawl(start):
    """Follow every link within the host, check that its fragment is there, and count the pages."""
    waiting, seen = [start], set()
    while waiting:
        address, fragment = urldefrag(waiting.pop())
        final, page = fetch(address)
        assert fragment in ("", "-") or page.find(id=unquote(fragment)), (address, fragment)
        if page and address not in seen:
            seen.add(address)
            links = {urljoin(final, tag["href"]) for tag in page.find_all(href=True)}
            waiting += [link for link in links if link.startswith(urljoin(start, "/"))]
    return len(seen)


def fits_the_window(page):
    return page.evaluate("document.documentElement.scrollWidth <= innerWidth")


@pytest.mark.parametrize("width", [1280, 390])
def test_from_the_index_to_a_metonymic_mention_and_its_definition(index, page, width):
    page.set_viewport_size({"width": width, "height": 800})
    page.goto(index)
    for step in ("a:text-is('gold')", "a:text-is('Metonymic')", "mark:text-is('Portugal')"):
        assert fits_the_window(page)
        page.click(f"main {step} >> nth=0")
    page.reload()
    assert fits_the_window(page)
    assert "Portugal national football team" in page.inner_text(".card:visible")
    page.click(".card:visible >> text=Metonymic")
    assert "stands for a more specific one" in page.inner_text("blockquote")
    page.click("text=in the vocabulary")
    assert "stands for a more specific one" in page.inner_text(":target")
    assert fits_the_window(page)


def test_a_document_shows_one_set_and_leads_to_the_others_and_to_entities(index, page):
    page.goto(index)
    for step in ("gold", "example", "curie"):
        page.click(f"main a:text-is('{step}') >> nth=0")
    assert "gold standard" in page.inner_text("nav")
    assert "Pierre Curie" not in page.inner_text("main")
    page.click(".choices >> text=Namely")
    assert "system output" in page.inner_text("nav")
    page.click("table >> text=Marie Curie")
    headings = page.locator("h2").all_inner_texts()
    assert headings[0].endswith("in gold gold standard")
    assert "1 mention in Namely system output" in headings


def test_no_link_is_dead(index):
    assert crawl(index) > 80


def test_nested_and_crossing_mentions_are_each_within_reach_of_the_keyboard(here, page):
    text = "New York City Hall"
    spans = {(0, 8): "New_York", (0, 13): "New_York_City", (4, 8): "York", (9, 18): "City_Hall"}
    mentions = [mention(b, e, text[b:e], f"wiki:{link}") for (b, e), link in spans.items()]
    nifcat.publish(save("gold.ttl", context(text), *mentions), to="site")
    [file] = Path("site/gold/doc").glob("*/index.html")
    page.goto(file.resolve().as_uri())
    assert page.inner_text(".document") == text
    reached = set()
    for stop in page.locator(".mention > a:not([tabindex])").all():
        stop.press("Enter")
        reached.add(page.inner_text(".card:visible .line a"))
    assert reached == {link.replace("_", " ") for link in spans.values()}


def test_every_minted_iri_leads_to_a_page_and_the_page_to_its_rdf(example):
    columns = "document,text,begin,end,link,types\n"
    Path("a sheet.csv").write_text(
        f"{columns}1,Paris won,0,5,Paris,LOC\né/..,Oslo,0,4,NIL,\n", "utf-8"
    )
    Path("bare.csv").write_text("document,begin,end,link\n1,0,9,Paris\n7,0,1,Rome\n")
    Path("scores.ttl").write_text(
        run("evaluate", "gold.ttl", *SYSTEMS, "--format", "turtle").stdout
    )
    sentence = (
        "<2#s> a nif:Sentence ; nif:referenceContext <2> ; nif:beginIndex 0 ; nif:endIndex 6 ."
    )
    save("relative.ttl", context("Rome x", "<2>"), mention(0, 4, "Rome", within="<2>"), sentence)
    sets = ["a sheet.csv", "bare.csv", "relative.ttl", "gold.ttl", "scores.ttl"]
    with host_site(example, *sets) as base:
        crawl(base)
        for file in Path("data").glob("*.ttl"):
            terms = {t for triple in rdflib.Graph().parse(file) for t in triple}
            iris = {str(term) for term in terms if isinstance(term, rdflib.URIRef)}
            assert not [iri for iri in iris if iri.startswith("urn:nifcat:")]
            for iri in (iri for iri in iris if iri.startswith(base)):
                address, fragment = urldefrag(iri)
                final, page = fetch(address)
                if fragment.startswith(("char=", "type=")):
                    assert page.find(id=fragment), iri
                if page and address != base and file.stem != "void":
                    links = page.find_all("link", type="text/turtle")
                    dumps = (requests.get(urljoin(final, link["href"])).text for link in links)
                    assert any(f"<{iri}>" in dump for dump in dumps), iri


def test_two_sheets_under_two_bases_share_no_iri(here):
    subjects = []
    for city in ("Paris", "Tokyo"):
        Path("gold.csv").write_text(f"document,text,begin,end,link\n1,{city} won,0,5,{city}\n")
        about = nifcat.Publication(base=f"https://{city.lower()}.example/")
        nifcat.publish("gold.csv", to=city, publication=about)
        subjects.append(set(rdflib.Graph().parse(f"{city}/gold.ttl").subjects()))
        assert all(subject.startswith(about.base) for subject in subjects[-1])
    assert len(subjects[0]) == len(subjects[1]) == 4


def test_a_system_with_no_text_is_shown_on_its_own_gold_text_and_no_other(here):
    for name, text in (("tweets", "Rain in Oslo"), ("gold", "Paris won")):
        Path(f"{name}.csv").write_text(f"document,text,begin,end,link\n1,{text},0,5,Paris\n")
    Path("mine.csv").write_text("document,begin,end,link\n1,0,5,Paris\n")
    run("publish", "tweets.csv", "--to", "site")
    assert "1 document with no text" in run("publish", "mine.csv", "--to", "site").stderr
    [alone] = Path("site/mine/doc").glob("*/index.html")
    assert "Rain" not in alone.read_text("utf-8")
    run("publish", "gold.csv", "mine.csv", "--to", "site")
    run("publish", "tweets.csv", "--to", "site")
    [paired] = Path("site/mine/doc").glob("*/index.html")
    assert " won" in paired.read_text("utf-8")
    assert "tweets" not in paired.read_text("utf-8")
    run("evaluate", "gold.csv", "site/mine.ttl")
    assert "another text" in run("evaluate", "tweets.csv", "site/mine.ttl", status=2).stderr


def test_the_server_gives_each_set_its_own_dump():
    client = make_client(*(f"{n}={EXAMPLE_SETS[0]}" for n in ("my run", "my-run", "vocabulary")))
    for name in ("my run", "my-run", "vocabulary"):
        page = BeautifulSoup(client.get(f"/browse/{name}/").text, "html.parser")
        dump = urljoin(f"/browse/{name}/", page.find("link", type="text/turtle")["href"])
        assert f'nifcat:name "{name}"' in client.get(dump).text


def test_a_long_list_has_every_row_once(here):
    text = "a " * (ROWS + 1)
    mentions = [mention(at, at + 1, "a") for at in range(0, len(text), 2)]
    with host_site(here, save("gold.ttl", context(text), *mentions)) as base:
        crawl(base)
    pages = [file.read_text("utf-8") for file in Path("data/entity").iterdir()]
    assert sorted(page.count("<mark>") for page in pages) == [1, ROWS]


def test_names_stay_text_on_every_page(here):
    row = ",".join([MARKUP, MARKUP, "0", "4", "Paris", MARKUP, MARKUP])
    Path("gold.csv").write_text(f"document,text,begin,end,link,types,corpus\n{row}\n")
    about = nifcat.Publication(title=MARKUP, creator=MARKUP, source=MARKUP, citation=MARKUP)
    nifcat.publish(f"{MARKUP.replace('=', '')}=gold.csv", to="site", publication=about)
    pages = list(Path("site").rglob("*.html"))
    assert len(pages) == 7
    assert not any("<img" in page.read_text("utf-8") for page in pages)


def test_downloads_download(index, page):
    page.goto(urljoin(index, "/browse/") if "/data/" not in index else index)
    for label, start in (("gold.ttl", "@prefix"), ("a table in CSV", "document,")):
        with page.expect_download() as download:
            page.click(f"text={label} >> nth=0")
        assert download.value.path().read_text("utf-8-sig").startswith(start)
