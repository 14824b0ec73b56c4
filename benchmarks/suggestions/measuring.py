"""How good the suggestions are, on a corpus or a language that the model did not see."""

import random
from dataclasses import replace
from statistics import fmean

import numpy as np
from sklearn.metrics import accuracy_score, f1_score

import nifcat
from benchmarks.harness import SYSTEMS, heading, row
from benchmarks.suggestions.fitting import fit_classifier
from benchmarks.suggestions.samples import LANGUAGES
from nifcat.annotation.suggesting.categorizer import find_stated, suggest_categories
from nifcat.annotation.suggesting.model import DIMENSIONS, NAME, choose_likeliest, list_features
from nifcat.annotation.suggesting.second_opinion import find_doubts
from nifcat.rdf.namespaces import expand
from nifcat.validation.fixes import OVERLAP

VOCABULARY = nifcat.Vocabulary()


def name_dimension(dimension):
    return VOCABULARY.label(expand(f"fel:{dimension}"))


def suggest_anew(samples, models):
    """Each sample with a copy of its annotation, categorised by the model that left it out."""
    trials = []
    for corpus, model in models.items():
        own = [sample for sample in samples if sample.source == corpus]
        bare = []
        for example in (sample.example for sample in own):
            overlap = tuple(VOCABULARY.within(example.annotation.categories, OVERLAP))
            bare.append(
                example._replace(annotation=replace(example.annotation, categories=overlap))
            )
        suggest_categories(bare, model, VOCABULARY)
        trials += zip(own, (example.annotation for example in bare), strict=True)
    return trials


def list_categories(trials, dimension):
    """The real category of every annotation, and the suggested one, as two lists."""
    real = [find_stated(sample.example.annotation, dimension, VOCABULARY) for sample, _ in trials]
    return real, [find_stated(suggested, dimension, VOCABULARY) for _, suggested in trials]


def select(trials, form="plain", corpus=None):
    return [t for t in trials if t[0].form == form and corpus in (None, t[0].source)]


def measure_calibration(trials, dimension):
    """The mean gap between confidence and accuracy, over ten bins of confidence."""
    real, suggested = list_categories(trials, dimension)
    stated = zip(trials, suggested, strict=True)
    confidences = np.array([dict(t[1].suggested)[expand(f"fel:{name}")] for t, name in stated])
    gaps = confidences - (np.array(real) == np.array(suggested))
    return abs(np.bincount((confidences * 9.999).astype(int), gaps)).sum() / len(gaps)


def print_accuracy(trials, corpora):
    heading(
        "English", "Accuracy", *corpora, "Lower case", "No labels", "Macro F1", "Calibration error"
    )
    plain = select(trials)
    parts = [plain, *(select(trials, corpus=corpus) for corpus in corpora)]
    parts += [select(trials, "lower case"), select(trials, "no labels")]
    for dimension in DIMENSIONS:
        figures = [accuracy_score(*list_categories(part, dimension)) for part in parts]
        figures.append(f1_score(*list_categories(plain, dimension), average="macro"))
        figures.append(measure_calibration(plain, dimension))
        row(name_dimension(dimension), *(f"{figure:.3f}" for figure in figures))


def print_shifts(gold, trials):
    """For each category, how well it is suggested and how far that moves the systems' scores."""
    systems, trials = nifcat.read_all(SYSTEMS), select(trials)
    copies = {id(sample.example.annotation): suggested for sample, suggested in trials}
    documents = [
        replace(d, annotations=[copies[id(a)] for a in d.annotations]) for d in gold.documents
    ]
    on_real = nifcat.evaluate(gold, *systems)
    on_suggested = nifcat.evaluate(replace(gold, documents=documents), *systems)
    heading("Category", "Annotations", "F1 of the suggestions", "Mean shift", "Largest shift")
    for dimension in DIMENSIONS:
        real, suggested = list_categories(trials, dimension)
        for category in (c for c in VOCABULARY.categories.values() if c.name in real):
            name = category.name
            shifts = [
                abs(on_real.score(system, name).f1 - on_suggested.score(system, name).f1)
                for system in on_real.systems
            ]
            f1 = f1_score(real, suggested, labels=[name], average="macro")
            figures = f"{f1:.2f}", f"{fmean(shifts):.3f}", f"{max(shifts):.3f}"
            row(category.label, f"{real.count(name):,}", *figures)


def print_second_opinion(samples, models, seeds=range(5)):
    """Change 5% of the categories that the model judges, each to another of its dimension."""
    dimensions = [d for d in VOCABULARY.dimensions if VOCABULARY.name(d.iri) in DIMENSIONS]
    others = {
        c.iri: [o.iri for o in d.categories if o is not c] for d in dimensions for c in d.categories
    }
    heading("Seed", "Changed", "Found", "Others flagged")
    for seed in seeds:
        rng, changed, flagged, total = random.Random(seed), set(), set(), 0
        for corpus, model in models.items():
            examples = []
            for example in (s.example for s in samples if (s.source, s.form) == (corpus, "plain")):
                place = example.document.id, *example.annotation.identity
                categories = [c for c in example.annotation.categories if c in others]
                total += len(categories)
                for n, category in enumerate(categories):
                    if rng.random() < 0.05:
                        categories[n] = rng.choice(others[category])
                        changed.add((*place, VOCABULARY.label(categories[n])))
                annotation = replace(example.annotation, categories=tuple(categories))
                examples.append(example._replace(annotation=annotation))
            doubts = find_doubts(examples, model, VOCABULARY)
            flagged |= {(d.document, d.begin, d.end, d.link, d.given) for d in doubts}
        found, false = len(flagged & changed), len(flagged - changed)
        row(
            seed,
            len(changed),
            f"{found / len(changed):.1%}",
            f"{false / (total - len(changed)):.1%}",
        )


def print_languages(paper, treebanks, settings):
    """Each language's words are tested with no labels, so that no lemma gives a tag away."""
    heading(
        "Left out",
        "Noun, adjective or verb",
        "With a noun's number",
        "Name or common noun",
        "Pro-forms found",
    )
    for language in LANGUAGES[1:]:
        training = paper + [sample for sample in treebanks if sample.source != language]
        tested = [s for s in treebanks if (s.source, s.form) == (language, "no labels")]
        vectors, guesses = np.stack([s.example.vector for s in tested]), [{} for _ in tested]
        for question in ("kind", "part of speech"):
            classifier = fit_classifier(training, question, settings[question].penalty)
            features = [
                list_features(s.example, question, g) for s, g in zip(tested, guesses, strict=True)
            ]
            for guess, odds in zip(guesses, classifier.predict(vectors, features), strict=True):
                guess[question] = choose_likeliest(odds)
        row(language, *_score_words(list(zip(tested, guesses, strict=True))))


def _score_words(trials):
    def list_pairs(question, tags):
        chosen = (t for t in trials if t[0].tag in tags and question in t[0].answers)
        return [(sample.answers[question], guess[question]) for sample, guess in chosen]

    parts = list_pairs("part of speech", ("NOUN", "ADJ", "VERB"))
    coarse = [real == guess or ("Noun" in real and "Noun" in guess) for real, guess in parts]
    names = [
        (real == NAME) == (guess == NAME) for real, guess in list_pairs("kind", ("NOUN", "PROPN"))
    ]
    pro_forms = [guess == real for real, guess in list_pairs("kind", ("PRON", "DET"))]
    outcomes = coarse, [real == guess for real, guess in parts], names, pro_forms
    return [f"{fmean(right):.3f}" if right else "–" for right in outcomes]
