"""The mistakes that annotators really make, and how often right annotations are doubted."""

import random
from pathlib import Path

import pytest

import nifcat
from nifcat.corpus.links import NIL, normalize_link
from nifcat.validation.index import observations
from nifcat.validation.rules import load_shapes
from tests.support.basics import FEL, WIKI, context, mention, save

pytestmark = pytest.mark.usefixtures("here")
MISTAKES = Path(__file__).with_name("mistakes")
FOUND_BY = {
    "crossing-spans": ["spans-cross"],
    "disambiguation-link": ["link-disambiguation"],
    "full-name-is-short": ["full-name-is-short"],
    "inconsistent-link": ["name-linked-two-ways"],
    "missed-repeat": ["name-left-unlinked"],
    "name-as-number": ["name-as-number"],
    "nil-and-link": ["nil-beside-link"],
    "nil-typo": ["link-placeholder"] * 3 + ["name-unlike-entity"] * 2,
    "other-wiki": ["link-language", "name-linked-two-ways"],
    "proform-direct": ["pro-form-anaphoric"],
    "pronoun-no-antecedent": ["pro-form-unnamed"],
    "redirect-link": ["link-redirect"],
    "search-url-or-category-page": ["link-not-article"] * 2,
    "span-cut": ["span-mid-word"],
    "trailing-comma": ["span-punctuation"],
    "verb-full-name": ["verb-as-name"],
    "wrong-overlap": ["overlap-category"] * 2,
}
FORM_RULES = {"unknown-nif-term", "no-categories", "link-mangled", "span-mid-word"}
"""The warnings and notes on real corpora that are about their form, and not their content."""


def find(source, rule=None, **options):
    findings = nifcat.validate(source, **options).findings
    return [finding for finding in findings if rule in (None, finding.rule)]


def test_the_clean_sheet_has_only_a_note_on_its_one_unlinked_name():
    (finding,) = find(MISTAKES / "clean.csv")
    assert finding.severity == "info"
    assert "not at 233" in finding.message and "Researcher [Carson], tired" in finding.message


@pytest.mark.parametrize("name", sorted({file.stem for file in MISTAKES.iterdir()} - {"clean"}))
def test_each_mistake_is_found(name):
    entities = save("entities.ttl", "wiki:USA dbo:wikiPageRedirects wiki:United_States .")
    in_clean = {finding.id for finding in find(MISTAKES / "clean.csv")}
    found = find(MISTAKES / f"{name}.csv", entities=entities)
    assert sorted(f.rule for f in found if f.id not in in_clean) == FOUND_BY[name]


@pytest.mark.parametrize("seed", range(3))
def test_nine_in_ten_swapped_links_are_flagged(paper, seed):
    gold, rng = paper[0].copy(), random.Random(seed)
    names = [
        (document, annotation)
        for document in gold.documents
        for annotation in document.annotations
        if FEL + "ProperForm" in gold.vocabulary.with_ancestors(annotation.categories)
        and normalize_link(annotation.link) != NIL
    ]
    chosen = rng.sample(names, 100)
    links = [annotation.link for _, annotation in chosen]
    while any(link == a.link for link, (_, a) in zip(links, chosen, strict=True)):
        rng.shuffle(links)
    for link, (_, annotation) in zip(links, chosen, strict=True):
        annotation.link = link
    flagged = {(f.node.partition(";")[0], f.value) for f in find(gold) if f.node}
    swapped = {
        (f"{document.iri.partition('#')[0]}#char={a.begin},{a.end}", f"<{a.link}>")
        for document, a in chosen
    }
    assert len(swapped & flagged) >= 90


@pytest.mark.parametrize("name", ["paper/gold", "formats/news-100.ttl.gz"])
def test_few_mentions_of_a_real_corpus_are_doubted(data, name):
    doubts = [
        f for f in find(data / name) if f.severity != "violation" and f.rule not in FORM_RULES
    ]
    assert 0 < len(doubts) < 0.05 * nifcat.stats(data / name)[0].mentions


def test_the_princess_who_is_linked_to_her_husband_is_found(data):
    doubts = find(data / "formats/news-100.ttl.gz", "name-unlike-entity")
    assert any(f.excerpt.span == "Kate Middleton" and "William" in f.value for f in doubts)


def test_names_are_followed_from_sentence_to_sentence():
    def sentence(name, begin, text):
        return context(text, name, f"; nif:broaderContext :doc ; nif:beginIndex {begin}")

    save(
        "in.ttl",
        context("In Paris. To Paris. By Paris."),
        *(
            sentence(f":s{n}", 10 * n, f"{word} Paris.")
            for n, word in enumerate(["In", "To", "By"])
        ),
        mention(3, 8, "Paris", "wiki:Paris", ":a", within=":s0"),
        mention(3, 8, "Paris", "wiki:Paris_Hilton", ":b", within=":s1"),
    )
    assert [f.node[-1] for f in find("in.ttl", "name-linked-two-ways")] == ["b"]
    assert ["not at 23:" in f.message for f in find("in.ttl", "name-left-unlinked")] == [True]


@pytest.mark.parametrize(
    ("text", "more", "is_repeated"),
    [
        ("😀 Évora, Évora's", "", True),
        ("😀 Évora, Évoras", "", False),
        ("😀 Évora, xÉvora", "", False),
        ("😀 Évora, Évora", "; nifcat:evaluationBegin 0 ; nifcat:evaluationEnd 8", False),
        ("在 里斯本和里和里斯本和里之间", "", True),
    ],
)
def test_a_repeat_is_whole_words_in_the_annotated_part(text, more, is_repeated):
    save("in.ttl", context(text, more=more), mention(2, 7, text[2:7]))
    assert bool(find("in.ttl", "name-left-unlinked")) == is_repeated


def test_without_categories_a_word_that_opens_a_sentence_is_no_name():
    save("in.ttl", context("She left. She is Kate."), mention(0, 3, "She"), mention(17, 21, "Kate"))
    assert [f.excerpt.span for f in find("in.ttl") if f.excerpt] == ["Kate"]


def test_ranked_links_and_metonyms_may_stand_beside_nil():
    rows = [
        {"text": "Lisbon", "begin": 0, "end": 6, "link": link, "rank": rank}
        for rank, link in enumerate(["NIL", "Lisbon", "Tokyo"], 1)
    ]
    assert [f.rule for f in find(nifcat.from_rows("mine", rows))] == ["no-categories"]


def test_a_link_may_stray_where_the_usual_wikipedia_lacks_the_article():
    links = [WIKI + "A", WIKI + "B", "https://pt.wikipedia.org/wiki/C"]
    save(
        "in.ttl",
        context("a b c"),
        *(mention(2 * n, 2 * n + 1, None, f"<{link}>") for n, link in enumerate(links)),
    )
    lack = f"<{links[2]}> schema:about wd:Q7 ."
    lack += "wd:Q7 nifcat:lacksArticleIn <https://en.wikipedia.org/> ."
    assert find("in.ttl", "link-language")
    assert not find("in.ttl", "link-language", entities=save("entities.ttl", lack))


def test_the_index_grows_no_faster_than_a_book_of_one_name(monkeypatch):
    """Every mention has the same words, so comparing them in pairs would be quadratic."""
    calls = []
    identify = observations.Observer._identify
    monkeypatch.setattr(
        observations.Observer, "_identify", lambda *given: calls.append(1) or identify(*given)
    )

    def count_work(size):
        calls.clear()
        mentions = [mention(9 * n, 9 * n + 4, "Kate", f"wiki:E{n % 7}") for n in range(size)]
        findings = find(save("in.ttl", context("Kate and " * size + "Kate"), *mentions))
        return len(calls) + len(findings)

    assert count_work(600) < 2.2 * count_work(300)


def test_what_is_only_doubtful_is_a_note():
    doubtful = {name for name in load_shapes() if name.startswith(("name-", "full-name"))}
    assert {load_shapes()[name].rule.severity for name in doubtful} == {"info"}
    assert nifcat.validate(
        MISTAKES / "inconsistent-link.csv", checks=nifcat.Checks(strict=True)
    ).conforms


@pytest.mark.parametrize(
    ("words", "title", "is_doubted"),
    [
        ("北京", "北京市", False),
        ("上海", "北京市", True),
        ("서울", "서울특별시", False),
        ("NaN", "NaN", False),
    ],
)
def test_names_are_compared_as_their_script_needs(words, title, is_doubted):
    corpus = nifcat.from_rows("in", [{"text": words, "mention": words, "link": title}])
    assert any(finding.excerpt for finding in find(corpus)) == is_doubted


def test_the_wikipedia_of_the_set_is_never_the_stray_one(data):
    strays = find(data / "wild/n3-reuters-128.ttl", "link-language")
    assert strays and all("//de." in finding.value for finding in strays)
