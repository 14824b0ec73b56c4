"""Under each setting, every figure on the page is the one that `evaluate` gives."""

import re
from dataclasses import replace

import pytest

import nifcat
from nifcat.reporting.summary import describe_p
from nifcat.scoring.printing.layout import Notation, RowKey
from tests.reporting.browsing import download, visit
from tests.support.basics import SYSTEMS, run, run_json

SETTINGS = [
    "",
    "--macro",
    "--percent --sweep",
    "--alpha 0.3 --degree highest",
    "--weights wikification",
    "--weights stated",
    "--nil ignore --spans words --top 2",
    "--protocol elevant --threshold 0.5",
    "--only ProperForm --except Alias",
    "--intervals --resamples 500 --seed 3",
    *(f"--by {slicing}" for slicing in ("corpus", "document", "type", "combination")),
    *(f"--measure {m}" for m in ("overlap", "entities", "recognition", "disambiguation")),
    "--measure candidates",
]
LABELS = {category.name: category.label for category in nifcat.Vocabulary().categories.values()}


def find_label(row):
    category = row.get("category", "Fuzzy")
    return LABELS.get(category) or RowKey(category, row.get("alpha")).label


def check_scores(page, printed, notation, suffix="", **state):
    """Compare the downloaded table, the drawn one and the list behind each cell with `printed`."""
    rows = printed[f"{suffix}s"] if suffix else printed["scores"] + printed["fuzzy"]
    intervals = printed.get(f"{suffix}_intervals" if suffix else "intervals", [])

    def index(rows):
        return {
            (r["system"], find_label(r)): r for r in rows if r.get("slice") == state.get("corpus")
        }

    scores, intervals = index(rows), index(intervals)
    visit(page, view="categories", **state)
    shown = [row for row in download(page, "scores") if (row["system"], row["category"]) in scores]
    assert {row["category"] for row in shown} >= {"EndToEnd"}
    for row in shown:
        key = row["system"], row["category"]
        for ratio in {"precision", "recall", "f1"} & row.keys():
            is_defined = (
                scores[key].get("predicted", 1) if ratio == "precision" else scores[key]["gold"]
            )
            assert row[ratio] == (notation.format_ratio(scores[key][ratio]) if is_defined else "")
            if row[ratio] and scores[key]["gold"]:
                bounds = (intervals[key][f"{ratio}_{end}"] for end in ("low", "high"))
                assert row[f"{ratio} 95% interval"] == notation.format_range(*bounds)
        assert row["correct"] == str(scores[key].get("correct", ""))
    ratio = "f1" if "f1" in shown[0] else "recall"
    titles = page.locator("#heat .cell").evaluate_all("cells => cells.map(cell => cell.title)")
    drawn = {title.partition(", 95%")[0] for title in titles}
    assert drawn >= {f"{r['system']}, {r['category']}: {r[ratio] or '–'}" for r in shown}
    return scores


@pytest.mark.parametrize("options", SETTINGS)
def test_the_scores_intervals_tests_and_signature(example, page, options):
    arguments = ["gold.ttl", *SYSTEMS, *options.split()]
    run("report", *arguments)
    printed, notation = (
        run_json("evaluate", *arguments, "--intervals"),
        Notation("percent" in options),
    )
    scores = check_scores(page, printed, notation)
    assert page.inner_text("#signature") == run_json("evaluate", *arguments)["signature"]

    visit(page)
    assert all(note in page.inner_text("#details") for note in printed["notes"])
    assert printed["protocol"] in page.inner_text("#summary")
    named = {word for word in options.split() if word.startswith("--")} - {
        "--percent",
        "--intervals",
    }
    assert named <= set(page.locator("#settings dt").all_inner_texts())

    visit(page, view="compare", system="Namely", other="Linkmore")
    table = {row["Who is right"]: row for row in download(page, "comparison")}
    for test in printed["tests"] if "candidates" not in options else ():
        row = table[find_label(test)]
        assert row["ΔF1"] == notation.format_ratio(test["difference"], sign="+")
        assert row["Test"] == describe_p(test["p_adjusted"])
    for label, row in table.items():
        if "correct" in (score := scores.get(("Namely", label), {})):
            assert int(row["Only Namely"]) + int(row["Both"]) == score["correct"]


@pytest.mark.parametrize("options", ["", "--degree highest", "--only ProperForm", "--nil ignore"])
def test_the_list_at_alpha_0_has_the_mentions_that_fuzzy_recall_counts(example, page, options):
    arguments = ["gold.ttl", SYSTEMS[1], *options.split()]
    run("report", *arguments)
    strict = run_json("evaluate", *arguments)["fuzzy"][0]
    visit(page, view="outcomes", row="alpha0")
    outcomes = [row["outcome"] for row in download(page, "outcomes")]
    assert len(outcomes) == strict["gold"]
    assert outcomes.count("correct") == round(strict["gold"] * strict["recall"])


@pytest.mark.parametrize("name", ["elevant", "hipe"])
def test_each_real_benchmark_has_the_figures_of_evaluate_by_corpus(data, here, page, name):
    folder = data / "benchmarks" / name
    arguments = [folder / "gold", *sorted(folder.glob("systems/*"))[-3:], "--resamples", 200]
    run("report", *arguments)
    printed = run_json("evaluate", *arguments, "--by", "corpus", "--intervals")
    corpora = sorted({row["slice"] for row in printed["slices"]})
    for corpus in corpora:
        scores = check_scores(page, printed, Notation(False), "slice", corpus=corpus)
        system = next(iter(scores))[0]
        visit(page, view="outcomes", corpus=corpus, system=system, outcome="correct")
        assert len(download(page, "outcomes")) == scores[system, "EndToEnd"]["correct"]
        first, *others = dict.fromkeys(name for name, _ in scores)
        if others:
            visit(page, view="compare", corpus=corpus, system=first, other=others[0])
            whole = download(page, "comparison")[-1]
            for name in (first, others[0]):
                right = int(whole[f"Only {name}"]) + int(whole["Both"])
                assert right == scores[name, "EndToEnd"]["correct"]
    visit(page)
    averages = {
        r["system"]: r["f1"] for r in download(page, "benchmarks") if r["benchmark"] == "Average"
    }
    expected = {row["system"]: f"{row['f1']:.2f}" for row in printed.get("averages", [])}
    assert {system: f1 for system, f1 in averages.items() if f1} == expected


def test_by_adds_the_table_of_evaluate_and_python_gets_its_result(example, page):
    settings = nifcat.Settings(by="document")
    evaluation = nifcat.report("gold.ttl", *SYSTEMS, output="report.html", settings=settings)
    assert evaluation == nifcat.evaluate("gold.ttl", *SYSTEMS, settings=settings)
    visit(page, view="slices")
    shown = {(r["By document"], r["Row"]): r["Namely F1"] for r in download(page, "slices")}
    own = [
        s for s in evaluation.slices if s.system == "Namely" and s.category in ("All", "EndToEnd")
    ]
    assert shown == {(score.slice, score.category): f"{score.f1:.2f}" for score in own}


def test_under_macro_the_ranking_by_alpha_has_the_winners_of_the_table(example, page):
    evaluation = nifcat.report("gold.ttl", *SYSTEMS, output="report.html", macro=True)
    visit(page, view="curves")
    rankings = page.locator("#rankings li").all_inner_texts()
    for alpha, ranking in ((0, rankings[0]), (1, rankings[-1])):
        best = max((row for row in evaluation.fuzzy if row.alpha == alpha), key=lambda row: row.f1)
        assert re.search(r": (\w+) >", ranking)[1] == best.system


def test_the_summary_says_who_leads_by_how_much_and_why(example, page):
    nifcat.report("gold.ttl", *SYSTEMS, output="report.html")
    visit(page)
    summary = page.inner_text("#summary")
    assert (
        "Linkmore leads with an EndToEnd F1 of 0.63 (95% interval 0.54–0.73), 0.23 ahead" in summary
    )
    assert "The test gives p = 0.029, but the gold standard is too small" in summary
    assert "Linkmore gains most on Base form: Common form (10 to 0, of 19)" in summary
    assert (
        "At α = 0, where recall counts only the strict mentions, Namely leads instead." in summary
    )


def test_a_system_is_neither_ranked_nor_blamed_where_it_was_not_run(here, page):
    def list_rows(corpus, link):
        text = f"{corpus} is in Oslo"
        return [
            {"corpus": corpus, "document": corpus, "text": text, "mention": "Oslo", "link": link}
        ]

    gold = list_rows("a", "Oslo") + list_rows("b", "Oslo")
    full = nifcat.from_rows("full", list_rows("a", "Rome") + list_rows("b", "Oslo"))
    nifcat.report(gold, full, nifcat.from_rows("half", gold[:1]), output="report.html")
    visit(page)
    assert "among the systems that ran on all, full has an" in page.inner_text("#summary")
    visit(page, view="outcomes", outcome="errors")
    assert [row["system"] for row in download(page, "outcomes")] == ["full"]
    visit(page, view="compare", system="full", other="half")
    assert "half was not run on b" in page.inner_text(".warning")
    assert [download(page, "comparison")[-1][f"Only {s}"] for s in ("full", "half")] == ["0", "1"]


def test_a_caveat_says_when_no_test_could_pass(example):
    systems = [replace(nifcat.read(SYSTEMS[0]), name=f"run{n}") for n in range(4)]
    for resamples, is_too_few in ((119, True), (120, False)):
        notes = nifcat.evaluate("gold.ttl", *systems, intervals=True, resamples=resamples).notes
        assert any("no corrected p can be below" in note for note in notes) == is_too_few


def test_the_summary_of_a_tie_and_of_one_system(example, page):
    system = nifcat.read(SYSTEMS[0])
    nifcat.report("gold.ttl", system, replace(system, name="twin"), output="report.html")
    visit(page)
    assert "Namely and twin tie" in page.inner_text("#summary")
    nifcat.report("gold.ttl", system, output="report.html")
    visit(page)
    assert "It loses most on Base form: Common form (0 right of 19)" in page.inner_text("#summary")
