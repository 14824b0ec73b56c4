"""The figures for a paper."""

import warnings
from dataclasses import replace
from pathlib import Path
from xml.etree import ElementTree

import pytest
from matplotlib.figure import Figure
from matplotlib.text import Text

import nifcat
from nifcat.reporting.figures import accumulate_best_first
from tests.support.basics import SYSTEMS, run

pytestmark = pytest.mark.usefixtures("example")
FIGURES = ["alpha", "categories", "combinations", "comparison"]


def read_words(name):
    return " ".join(" ".join(ElementTree.parse(f"plots/{name}.svg").getroot().itertext()).split())


@pytest.mark.parametrize(("format", "start"), [("svg", b"<?xml"), ("pdf", b"%PDF")])
def test_plots(format, start):
    run("report", "gold.ttl", *SYSTEMS, "--plots", "plots", "--plot-format", format)
    files = {file.stem: file.read_bytes() for file in Path("plots").glob(f"*.{format}")}
    assert sorted(files) == FIGURES
    assert all(content.startswith(start) for content in files.values())


def test_each_figure_has_its_counts_and_says_when_categories_were_suggested():
    gold = nifcat.read("gold.ttl")
    first = gold.documents[0].annotations[0]
    first.suggested = ((first.categories[0], 0.9),)
    nifcat.report(gold, *SYSTEMS, output="report.html", plots="plots")
    for name in FIGURES:
        assert "48 scored gold mentions in 4 documents" in read_words(name)
        assert "suggested by a model, and not confirmed" in read_words(name)
    assert "Common form (n = 19)" in read_words("categories")
    assert all("n = 12" in read_words(name) for name in ("alpha", "comparison"))


@pytest.mark.parametrize("format", ["svg", "pdf"])
def test_long_and_non_latin_names_stay_inside_each_figure(monkeypatch, format):
    names = ["_runs/2027-01-04/" + "very-long-name-" * 7, "通义千问-实体链接模型" * 3, "Ру́сский 😀"]
    systems = [replace(nifcat.read(SYSTEMS[0]), name=name) for name in names]
    save, checked = Figure.savefig, []

    def save_and_check(figure, *arguments, **options):
        save(figure, *arguments, **options)
        figure.draw_without_rendering()
        for text in figure.findobj(Text):
            if "\n" in text.get_text() and text.get_visible():
                box = text.get_window_extent()
                checked.append(all(figure.bbox.padded(2).contains(*at) for at in box.corners()))
        checked.append(figure.axes[0].get_position().width * figure.get_figwidth() > 1.2)

    monkeypatch.setattr(Figure, "savefig", save_and_check)
    with warnings.catch_warnings():
        warnings.simplefilter("error", UserWarning)
        nifcat.report("gold.ttl", *systems, output="r.html", plots="plots", plot_format=format)
    assert len(checked) > 20
    assert all(checked)


def test_a_figure_says_what_was_filtered_and_has_one_scale():
    run("report", "gold.ttl", *SYSTEMS, "--plots", "plots", "--only", "ProperForm", "--percent")
    for name in FIGURES:
        assert "Only gold mentions of ProperForm are scored" in read_words(name)
        assert " 60 " in read_words(name)
        assert " 0.6 " not in read_words(name)


def test_combinations_are_added_best_first():
    evaluation = nifcat.evaluate("gold.ttl", SYSTEMS[0], settings=nifcat.Settings(by="combination"))
    curve = list(accumulate_best_first(evaluation.slices, "Namely"))
    assert (curve[0].f1, curve[-1].correct) == (1, evaluation.score("Namely").correct)
    assert curve[-1].gold >= evaluation.score("Namely").gold > curve[-1].predicted
