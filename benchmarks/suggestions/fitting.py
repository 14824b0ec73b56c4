"""Fitting the classifiers, and choosing their settings on corpora that they did not see."""

from collections import Counter
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from scipy import optimize, sparse, special

from benchmarks.suggestions.samples import FROM_TREEBANK
from nifcat.annotation.suggesting.model import BIAS, QUESTIONS, Classifier, list_features

WEIGHTS = {"plain": 1, "lower case": 0.4, "no labels": 0.2}
TREEBANK_WEIGHT = 0.15
FEWEST_USES = 3
"""A rarer feature is not fitted."""
SCALES = {
    "kind": (0.3, 0.15),
    "part of speech": (0.3, 0),
    "name": (0.05, 0.05),
    "reference": (0.2, 0.2),
}
"""How freely each classifier may use the mention's vector and the label's. A feature has 1."""
LABEL_WIDTH = 768


class Penalty(NamedTuple):
    data_weight: float
    """The higher, the less large weights are penalised."""
    vector_share: float
    """The `SCALES` are multiplied by it."""


PENALTIES = (Penalty(0.2, 1), Penalty(1, 0.4))
"""The first leans on the vectors, and the second on the features."""


class Setting(NamedTuple):
    penalty: Penalty
    temperature: float
    """The logits are divided by it, so that the probabilities are calibrated."""


def weigh(sample):
    return TREEBANK_WEIGHT if sample.tag else WEIGHTS[sample.form]


def fit_classifier(samples, question, penalty):
    samples = [sample for sample in samples if question in sample.answers]
    features = [
        [BIAS, *list_features(s.example, question, s.answers), *[FROM_TREEBANK] * bool(s.tag)]
        for s in samples
    ]
    uses = Counter(feature for own in features for feature in own)
    row_of = {f: row for row, f in enumerate(sorted(f for f in uses if uses[f] >= FEWEST_USES))}
    places = [(n, row_of[f]) for n, own in enumerate(features) for f in own if f in row_of]
    present = sparse.csr_array((np.ones(len(places), np.float32), np.array(places).T))

    vectors = np.stack([sample.example.vector for sample in samples])
    of_mention, of_label = (penalty.vector_share * scale for scale in SCALES[question])
    # The last number is the cosine of the two.
    scales = np.float32(
        [of_mention] * (vectors.shape[1] - LABEL_WIDTH - 1) + [of_label] * LABEL_WIDTH + [4]
    )
    means, used = vectors.mean(axis=0), scales > 0
    categories = sorted({sample.answers[question] for sample in samples})
    targets = [categories.index(sample.answers[question]) for sample in samples]
    inputs = np.ascontiguousarray(((vectors - means) * scales)[:, used])
    importance = penalty.data_weight * np.float32(list(map(weigh, samples)))
    dense, feature_weights = _minimize_loss(inputs, present, targets, importance)

    vector_weights = np.zeros((len(scales), len(categories)), np.float32)
    vector_weights[used] = dense * scales[used, None]
    feature_weights[row_of[BIAS]] -= means @ vector_weights
    return Classifier(
        categories=categories,
        vector_weights=vector_weights,
        feature_weights=feature_weights,
        row_of_feature=row_of,
    )


def _minimize_loss(dense, present, targets, importance):
    """scikit-learn would first join the two matrices, as one that is sparse and far slower."""
    truth, width = np.eye(max(targets) + 1, dtype=np.float32)[targets], dense.shape[1]

    def measure_loss(flat):
        weights = flat.reshape(-1, truth.shape[1]).astype(np.float32)
        logs = special.log_softmax(dense @ weights[:width] + present @ weights[width:], axis=1)
        errors = (np.exp(logs) - truth) * importance[:, None]
        gradient = np.vstack([(errors.T @ dense).T, present.T @ errors]) + weights
        loss = -(importance @ (logs * truth).sum(axis=1)) + (weights**2).sum() / 2
        return float(loss), gradient.ravel().astype(float)

    start = np.zeros((width + present.shape[1]) * truth.shape[1])
    options = {"maxiter": 120, "ftol": 1e-6}
    found = optimize.minimize(measure_loss, start, jac=True, method="L-BFGS-B", options=options)
    weights = found.x.reshape(-1, truth.shape[1]).astype(np.float32)
    return weights[:width], weights[width:]


def apply_temperature(classifier, temperature):
    return replace(
        classifier,
        vector_weights=classifier.vector_weights / temperature,
        feature_weights=classifier.feature_weights / temperature,
    )


class Fitter:
    """Fits on some of the paper's corpora and on the treebanks, and fits nothing twice."""

    def __init__(self, paper, treebanks):
        self._paper, self._treebanks, self._fitted = paper, treebanks, {}

    def fit(self, corpora):
        """The classifiers, with settings that are chosen by leaving out each of these corpora."""
        classifiers = {}
        for question, setting in self.choose_settings(corpora).items():
            classifier = self._fit_one(corpora, question, setting.penalty)
            classifiers[question] = apply_temperature(classifier, setting.temperature)
        return classifiers

    def choose_settings(self, corpora):
        """For each question, the setting under which the left-out corpora are likeliest."""
        losses = {penalty: self._list_logits(corpora, penalty) for penalty in PENALTIES}
        settings = {}
        for question in QUESTIONS:
            tried = {
                Setting(penalty, temperature): _measure_surprise(logits[question], temperature)
                for penalty, logits in losses.items()
                for temperature in np.arange(0.5, 2.5, 0.05).round(2).tolist()
            }
            settings[question] = min(tried, key=tried.get)
        return settings

    def _fit_one(self, corpora, question, penalty):
        key = frozenset(corpora), question, penalty
        if key not in self._fitted:
            samples = [sample for sample in self._paper if sample.source in corpora]
            self._fitted[key] = fit_classifier(samples + self._treebanks, question, penalty)
        return self._fitted[key]

    def _list_logits(self, corpora, penalty):
        """By question, each left-out sample's logits, right column and weight, down the chain."""
        found = {question: [] for question in QUESTIONS}
        for corpus in corpora:
            samples = [sample for sample in self._paper if sample.source == corpus]
            vectors, answers = np.stack([s.example.vector for s in samples]), [{} for _ in samples]
            for question in QUESTIONS:
                classifier = self._fit_one(set(corpora) - {corpus}, question, penalty)
                features = [
                    list_features(s.example, question, a)
                    for s, a in zip(samples, answers, strict=True)
                ]
                logits, names = classifier.score(vectors, features), classifier.categories
                for own, row in zip(answers, logits, strict=True):
                    own[question] = names[row.argmax()]
                known = [n for n, s in enumerate(samples) if s.answers.get(question) in names]
                columns = [names.index(samples[n].answers[question]) for n in known]
                found[question].append((logits[known], columns, [weigh(samples[n]) for n in known]))
        return found


def _measure_surprise(folds, temperature):
    return -sum(
        special.log_softmax(logits / temperature, axis=1)[range(len(columns)), columns] @ weights
        for logits, columns, weights in folds
    )
