"""What the report's script gets. It only shows these outcomes, and never judges one itself."""

from nifcat.scoring.evaluation import Evaluation
from nifcat.scoring.outcomes import KINDS, Outcome, outcomes
from nifcat.scoring.scores import ALL, END_TO_END, FUZZY


def collect_script_data(evaluation: Evaluation) -> dict[str, object]:
    """Links and the names of rows are numbered, to keep the file small."""
    assert evaluation.comparison
    documents = evaluation.comparison.documents
    number_of = {document.iri: number for number, document in enumerate(documents)}
    words: dict[str, int] = {}
    by_system: dict[str, list[list[object]]] = {system: [] for system in evaluation.systems}
    names: dict[str, str] = {}
    for outcome in outcomes(evaluation):
        names.update(zip(outcome.gold or outcome.accepted, outcome.gold_names, strict=True))
        names.update(zip(outcome.predicted, outcome.predicted_names, strict=True))
        number = number_of[outcome.document]
        lists = [outcome.gold or outcome.accepted, outcome.predicted, *_list_rows(outcome)]
        packed: list[object] = [number, outcome.begin, outcome.end, KINDS.index(outcome.outcome)]
        packed += [[words.setdefault(word, len(words)) for word in values] for values in lists]
        if outcome.begin == outcome.end:
            packed.append("(a mention that could not be placed)")
        elif documents[number].text is None:
            packed.append(outcome.mention)
        by_system[outcome.system].append(packed)
    return {
        "systems": evaluation.systems,
        "documents": [[d.iri, d.text or "", d.corpus or evaluation.gold] for d in documents],
        "words": list(words),
        "names": [names.get(word) for word in words],
        "labels": [[c.name, c.label] for c in evaluation.vocabulary.categories.values()],
        "kinds": KINDS,
        "outcomes": list(by_system.values()),
    }


def _list_rows(outcome: Outcome) -> tuple[list[str], list[str]]:
    """The rows of the table that count the outcome, and those of them in which it is wrong after
    all, because the system chose an alternative of another category."""
    overall = [ALL, END_TO_END, FUZZY] if outcome.gold or outcome.accepted else [END_TO_END, FUZZY]
    is_correct = outcome.outcome == "correct"
    outside = [c for c in outcome.categories if is_correct and c not in outcome.correct_categories]
    return outcome.categories + overall, outside
