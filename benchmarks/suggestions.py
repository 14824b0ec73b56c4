"""Fits the model behind `nifcat categorize`, and measures it on the paper's gold standard.

python -m benchmarks.suggestions          leaves one corpus out at a time, and prints the figures
python -m benchmarks.suggestions --write  fits on all three, and writes the bundled model
"""

import json
import os
import sys
from collections import Counter
from dataclasses import replace
from statistics import fmean
from typing import NamedTuple

from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import accuracy_score, f1_score

import nifcat
from benchmarks.harness import GOLD, SYSTEMS, heading, row
from nifcat.annotation.analysis import DEFAULT_PIPELINE, analyse_documents, load_pipeline
from nifcat.annotation.categorizer import make_label_finder, suggest_categories
from nifcat.annotation.classifier import BIAS, DIMENSIONS, MODEL_FILE, Classifier
from nifcat.annotation.features import Example, add_earlier_categories, make_examples
from nifcat.entities.entity_files import EntityFiles
from nifcat.rdf.namespaces import expand
from nifcat.validation.fixes import OVERLAP

PIPELINE = os.environ.get("NIFCAT_SPACY", DEFAULT_PIPELINE)
VOCABULARY = nifcat.Vocabulary()
UNLABELLED_WEIGHT = 0.2
"""The weight of a second copy of each example with its label hidden, as a bare Q-number has it."""
FEWEST_USES = 3
"""A rarer feature is not fitted."""
SMALLEST_WEIGHT = 0.05
"""A feature whose weights are all smaller is not stored."""


class Sample(NamedTuple):
    """The examples of one gold document, made once with the entities' labels and once without."""

    document: nifcat.Document
    labelled: list[Example]
    unlabelled: list[Example]


class Trial(NamedTuple):
    """The annotations of one document, with their real categories and with suggested ones."""

    document: nifcat.Document
    real: list[nifcat.Annotation]
    suggested: list[nifcat.Annotation]


def get_category(annotation, dimension):
    return VOCABULARY.name(VOCABULARY.within(annotation.categories, expand(f"fel:{dimension}"))[0])


def make_samples(gold):
    analyses = analyse_documents(load_pipeline(PIPELINE), gold.documents)
    find_label = make_label_finder(gold, EntityFiles(), "en")
    return [
        Sample(
            document,
            labelled=list(make_examples(document, analysis, find_label)),
            unlabelled=list(make_examples(document, analysis, lambda _: None)),
        )
        for document, analysis in zip(gold.documents, analyses, strict=True)
    ]


def fit_model(samples):
    """The categories and weights of each dimension, as the model's file stores them."""
    examples, importance = [], []
    for sample in samples:
        examples += sample.labelled + sample.unlabelled
        importance += [1] * len(sample.labelled) + [UNLABELLED_WEIGHT] * len(sample.unlabelled)
    return {dimension: fit_dimension(dimension, examples, importance) for dimension in DIMENSIONS}


def fit_dimension(dimension, examples, importance):
    earlier = DIMENSIONS[: DIMENSIONS.index(dimension)]
    inputs = [
        add_earlier_categories(example, [get_category(example.annotation, d) for d in earlier])
        for example in examples
    ]
    uses = Counter(feature for features in inputs for feature in features)
    vectorizer = DictVectorizer()
    matrix = vectorizer.fit_transform(
        [Counter(f for f in features if uses[f] >= FEWEST_USES) for features in inputs]
    )
    targets = [get_category(example.annotation, dimension) for example in examples]
    fitted = LogisticRegression(C=0.3, max_iter=2000).fit(matrix, targets, importance)
    kept = {BIAS: fitted.intercept_}
    for feature, weights in zip(vectorizer.feature_names_, fitted.coef_.T, strict=True):
        if abs(weights).max() >= SMALLEST_WEIGHT:
            kept[feature] = weights
    # Adding 0 turns -0.0 into 0.0.
    rounded = {feature: (weights.round(2) + 0).tolist() for feature, weights in kept.items()}
    return {"categories": fitted.classes_.tolist(), "weights": rounded}


def cross_validate(samples):
    """Suggest each corpus's categories with a model of the other two, with labels and without."""
    labelled, unlabelled = [], []
    for corpus in dict.fromkeys(sample.document.corpus for sample in samples):
        stored = fit_model([sample for sample in samples if sample.document.corpus != corpus])
        classifiers = {name: Classifier.from_weights(**part) for name, part in stored.items()}
        for sample in samples:
            if sample.document.corpus == corpus:
                labelled.append(run_trial(sample.document, sample.labelled, classifiers))
                unlabelled.append(run_trial(sample.document, sample.unlabelled, classifiers))
    return labelled, unlabelled


def run_trial(document, examples, classifiers):
    bare = [e._replace(annotation=keep_only_overlap(e.annotation)) for e in examples]
    suggest_categories(bare, classifiers, VOCABULARY)
    return Trial(
        document, real=[e.annotation for e in examples], suggested=[e.annotation for e in bare]
    )


def keep_only_overlap(annotation):
    return replace(annotation, categories=tuple(VOCABULARY.within(annotation.categories, OVERLAP)))


def list_categories(trials, dimension):
    """The real category of every annotation, and the suggested one, as two lists."""
    real = [get_category(a, dimension) for trial in trials for a in trial.real]
    suggested = [get_category(a, dimension) for trial in trials for a in trial.suggested]
    return real, suggested


def print_accuracy(labelled, unlabelled):
    corpora = sorted({trial.document.corpus for trial in labelled})
    by_corpus = [[t for t in labelled if t.document.corpus == corpus] for corpus in corpora]
    heading("Accuracy", "All", *corpora, "With no labels")
    for dimension in DIMENSIONS:
        accuracies = [
            accuracy_score(*list_categories(trials, dimension))
            for trials in (labelled, *by_corpus, unlabelled)
        ]
        row(VOCABULARY.label(expand(f"fel:{dimension}")), *(f"{a:.3f}" for a in accuracies))


def print_shifts(gold, trials):
    """For each category, how well it is suggested and how far that moves the systems' scores."""
    systems = nifcat.read_all(SYSTEMS)
    documents = [replace(trial.document, annotations=trial.suggested) for trial in trials]
    on_real = nifcat.evaluate(gold, *systems)
    on_suggested = nifcat.evaluate(replace(gold, documents=documents), *systems)
    heading(
        "Category",
        "Annotations",
        "F1 of the suggestions",
        "Mean shift in the systems' F1",
        "Largest",
    )
    for dimension in DIMENSIONS:
        real, suggested = list_categories(trials, dimension)
        for category in (c for c in VOCABULARY.categories.values() if c.name in real):
            name = category.name
            shifts = [
                abs(on_real.score(system, name).f1 - on_suggested.score(system, name).f1)
                for system in on_real.systems
            ]
            f1 = f1_score(real, suggested, labels=[name], average="macro")
            row(
                category.label,
                real.count(name),
                f"{f1:.2f}",
                f"{fmean(shifts):.3f}",
                f"{max(shifts):.3f}",
            )


def write_model(stored):
    """Write one feature a line, so that the file can be read and its changes reviewed."""
    text = json.dumps(stored, separators=(",", ":"))
    text = text.replace('],"', '],\n"').replace('{"bias"', '{\n"bias"')
    MODEL_FILE.write_text(text + "\n")


def main():
    gold = nifcat.read(GOLD)
    samples = make_samples(gold)
    if "--write" in sys.argv:
        write_model(fit_model(samples))
        return
    labelled, unlabelled = cross_validate(samples)
    print_accuracy(labelled, unlabelled)
    print()
    print_shifts(gold, labelled)


if __name__ == "__main__":
    main()
