"""The tables that go in a paper: systems by benchmarks."""

from nifcat.runtime.tables import Cell, Group, Section, Table, TableRow
from nifcat.scoring.evaluation import Evaluation
from nifcat.scoring.measure import load_measures
from nifcat.scoring.printing.layout import Notation, format_p
from nifcat.scoring.scores import END_TO_END, SIGNIFICANCE

_NOTHING = Cell("–")


def _index_scores(evaluation: Evaluation, ratio: str) -> dict[str, dict[str, float]]:
    """By corpus and by system, the `EndToEnd` value of `f1` or `recall`."""
    by_corpus: dict[str, dict[str, float]] = {corpus: {} for corpus in evaluation.corpora}
    for score in evaluation.slices:
        if score.category == END_TO_END:
            by_corpus[score.slice][score.system] = getattr(score, ratio)
    return by_corpus


def make_benchmark_table(evaluation: Evaluation, notation: Notation) -> Table:
    recall_only = load_measures()[evaluation.settings.measure].gives_only_recall
    ratio, name = ("recall", "recall") if recall_only else ("f1", "F1")
    by_corpus = _index_scores(evaluation, ratio)
    averages = {average.system: getattr(average, ratio) for average in evaluation.averages}
    ranges = {
        (i.slice, i.system): notation.format_range(
            getattr(i, f"{ratio}_low"), getattr(i, f"{ratio}_high")
        )
        for i in evaluation.slice_intervals
        if i.category == END_TO_END
    }

    def make_cell(values: dict[str, float], system: str) -> Cell:
        if system not in values:
            return _NOTHING
        is_best = len(values) > 1 and 0 < values[system] == max(values.values())
        return Cell(notation.format_ratio(values[system]), bold=is_best)

    rows = []
    for system in evaluation.systems:
        cells = []
        for corpus, values in by_corpus.items():
            cells.append(make_cell(values, system))
            cells += [Cell(ranges.get((corpus, system), "–"))] if ranges else []
        rows.append(TableRow(system, [*cells, make_cell(averages, system)]))
    groups = [Group(corpus, (name, "95%") if ranges else ("",)) for corpus in by_corpus]
    groups.append(Group("Average", (name,) if ranges else ("",)))
    note = f"Each figure is the EndToEnd {name}. The average gives each benchmark the same weight."
    return Table("System", groups, [Section("", rows)], [note])


def make_leader_table(evaluation: Evaluation, notation: Notation) -> Table:
    """Each system against the best one on each benchmark. JSON has the tests of all pairs."""
    by_corpus = _index_scores(evaluation, "f1")
    tests = {
        (test.slice, frozenset([test.system, test.other])): test
        for test in evaluation.slice_tests
        if test.category == END_TO_END
    }

    def make_cells(corpus: str, system: str) -> list[Cell]:
        values = by_corpus[corpus]
        leader = max(values, key=values.__getitem__, default=None)
        if system == leader:
            return [Cell("best"), Cell("")]
        test = tests.get((corpus, frozenset([system, leader or ""])))
        if test is None:
            return [_NOTHING, _NOTHING]
        return [
            Cell(notation.format_ratio(-abs(test.difference), sign="+")),
            Cell(format_p(test.p_adjusted), bold=test.p_adjusted < SIGNIFICANCE),
        ]

    rows = [
        TableRow(system, [cell for corpus in by_corpus for cell in make_cells(corpus, system)])
        for system in evaluation.systems
    ]
    note = (
        "p is from a paired randomisation test on EndToEnd F1, with Holm's correction over all the "
        "pairs on a benchmark."
    )
    groups = [Group(corpus, ("ΔF1", "p")) for corpus in by_corpus]
    return Table("Against the best", groups, [Section("", rows)], [note])
