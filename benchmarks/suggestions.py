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

from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import f1_score

import nifcat
from benchmarks.harness import GOLD, SYSTEMS, heading, row
from nifcat.annotation import english
from nifcat.annotation.categorizer import labeller, suggest
from nifcat.annotation.features import features_of, given
from nifcat.annotation.model import BIAS, DIMENSIONS, MODEL, Classifier
from nifcat.rdf.namespaces import expand
from nifcat.validation.fixes import OVERLAP

PIPELINE = os.environ.get("NIFCAT_SPACY", english.DEFAULT_PIPELINE)
VOCABULARY = nifcat.Vocabulary()
UNLABELLED = 0.2
"""The weight of a second copy of each example with its label hidden, as a bare Q-number has it."""
FEWEST_USES = 3


def truth(annotation, dimension):
    return VOCABULARY.name(VOCABULARY.within(annotation.categories, expand(f"fel:{dimension}"))[0])


def examples_of(gold):
    """For each document, its examples with their labels and without."""
    analysed = english.analyses(english.load_pipeline(PIPELINE), gold.documents)
    return [
        (
            document,
            [
                list(features_of(document, analysis, labels))
                for labels in (labeller(gold), lambda _: None)
            ],
        )
        for document, analysis in zip(gold.documents, analysed, strict=True)
    ]


def fit(documents):
    weighted = [
        (*example, weight)
        for _, copies in documents
        for examples, weight in zip(copies, (1, UNLABELLED), strict=True)
        for example in examples
    ]
    stored = {}
    for at, dimension in enumerate(DIMENSIONS):
        inputs = [
            given(features, [truth(a, d) for d in DIMENSIONS[:at]]) for a, features, _ in weighted
        ]
        uses = Counter(feature for features in inputs for feature in features)
        vectors = DictVectorizer()
        matrix = vectors.fit_transform(
            [Counter(f for f in fs if uses[f] >= FEWEST_USES) for fs in inputs]
        )
        targets = [truth(annotation, dimension) for annotation, *_ in weighted]
        fitted = LogisticRegression(C=0.3, max_iter=2000).fit(
            matrix, targets, [w for *_, w in weighted]
        )
        columns = [
            (BIAS, fitted.intercept_),
            *zip(vectors.feature_names_, fitted.coef_.T, strict=True),
        ]
        weights = {
            name: (w.round(2) + 0).tolist()
            for name, w in columns
            if name == BIAS or abs(w).max() >= 0.05
        }
        stored[dimension] = {"categories": fitted.classes_.tolist(), "weights": weights}
    return stored


def held_out(gold, documents, copy):
    """The gold standard with each corpus's categories suggested by a model of the other two."""
    suggested = []
    for corpus in dict.fromkeys(document.corpus for document in gold.documents):
        stored = fit([entry for entry in documents if entry[0].corpus != corpus])
        model = {name: Classifier.of(**part) for name, part in stored.items()}
        for document, copies in (entry for entry in documents if entry[0].corpus == corpus):
            bare = [
                (replace(a, categories=tuple(VOCABULARY.within(a.categories, OVERLAP))), f)
                for a, f in copies[copy]
            ]
            suggest(bare, model, VOCABULARY)
            suggested.append((document, [a for a, _ in copies[copy]], [a for a, _ in bare]))
    return suggested


def measure(gold, documents):
    runs = [held_out(gold, documents, copy) for copy in (0, 1)]
    corpora = sorted({document.corpus for document in gold.documents})

    def pairs(run, dimension, corpus=None):
        return [
            (truth(real, dimension), truth(guess, dimension))
            for document, reals, guesses in run
            if corpus in (None, document.corpus)
            for real, guess in zip(reals, guesses, strict=True)
        ]

    heading("Accuracy", "All", *corpora, "With no labels")
    for dimension in DIMENSIONS:
        parts = [pairs(runs[0], dimension, corpus) for corpus in (None, *corpora)] + [
            pairs(runs[1], dimension)
        ]
        row(
            VOCABULARY.label(expand(f"fel:{dimension}")),
            *(f"{fmean(a == b for a, b in part):.3f}" for part in parts),
        )

    systems = nifcat.read_all(SYSTEMS)
    silver = replace(gold, documents=[replace(d, annotations=guesses) for d, _, guesses in runs[0]])
    real, moved = (nifcat.evaluate(corpus, *systems) for corpus in (gold, silver))
    print()
    heading(
        "Category",
        "Annotations",
        "F1 of the suggestions",
        "Mean shift in the systems' F1",
        "Largest",
    )
    for dimension in DIMENSIONS:
        reals, guesses = zip(*pairs(runs[0], dimension), strict=True)
        for category in (c for c in VOCABULARY.categories.values() if c.name in reals):
            shifts = [
                abs(real.score(s, category.name).f1 - moved.score(s, category.name).f1)
                for s in real.systems
            ]
            f1 = f1_score(reals, guesses, labels=[category.name], average="macro")
            row(
                category.label,
                reals.count(category.name),
                f"{f1:.2f}",
                f"{fmean(shifts):.3f}",
                f"{max(shifts):.3f}",
            )


def write(stored):
    """One feature a line, so that the file can be read and its changes reviewed."""
    text = (
        json.dumps(stored, separators=(",", ":"))
        .replace('],"', '],\n"')
        .replace('{"bias"', '{\n"bias"')
    )
    MODEL.write_text(text + "\n")


if __name__ == "__main__":
    gold_standard = nifcat.read(GOLD)
    if "--write" in sys.argv:
        write(fit(examples_of(gold_standard)))
    else:
        measure(gold_standard, examples_of(gold_standard))
