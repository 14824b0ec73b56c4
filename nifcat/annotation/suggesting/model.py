"""The model behind the suggestions: four linear classifiers in a chain, stored as JSON."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from nifcat.annotation.suggesting.encoder import DEFAULT_ENCODER, Encoder, Passage, Vectors
from nifcat.annotation.suggesting.examples import Example
from nifcat.runtime.errors import SettingError

MODEL_FILE = Path(__file__).with_name("model.json")
BASE_FORM, PART_OF_SPEECH, REFERENCE = "BaseFormClass", "PartOfSpeechClass", "ReferenceClass"
DIMENSIONS = (BASE_FORM, PART_OF_SPEECH, REFERENCE)
NAME, EXTENDED, ALIAS = "ProperForm", "ExtendedProperForm", "AliasProperForm"
_TRUST_IN_DEFINITIONS = 0.9
QUESTIONS = {
    "kind": (),
    "part of speech": (),
    "name": ("part of speech",),
    "reference": ("kind", "part of speech"),
}
"""What each classifier decides, in order, with the earlier answers that it sees.

The kind is a base form, with all names as one. Only `name` tells the names apart.
"""
BIAS = "bias"
"""The feature that every example has."""
PROBE = Passage("Lisbon lies on the Tagus.", [(0, 6)])

Odds = dict[str, float]
"""The probability of each category, by its local name."""
Answers = dict[str, str]
"""By question."""


@dataclass(kw_only=True)
class Classifier:
    """A multinomial logistic regression."""

    categories: list[str]
    vector_weights: Vectors
    """One row for each number in an example's vector, and one column for each category."""
    feature_weights: Vectors
    row_of_feature: dict[str, int]

    @classmethod
    def from_json(cls, stored: Mapping[str, Any]) -> "Classifier":
        return cls(
            categories=stored["categories"],
            vector_weights=np.array(stored["vector"], np.float32).T,
            feature_weights=np.array([*stored["features"].values()], np.float32),
            row_of_feature={feature: row for row, feature in enumerate(stored["features"])},
        )

    def score(self, vectors: Vectors, features: Sequence[Sequence[str]]) -> Vectors:
        """The logit of each category for each example. Unknown features are ignored."""
        # The rows of all the examples go in one list, so that numpy adds them up in one call.
        rows: list[int] = []
        starts = []
        find_row, bias = self.row_of_feature.get, self.row_of_feature[BIAS]
        for own in features:
            starts.append(len(rows))
            rows += [bias, *(row for row in map(find_row, own) if row is not None)]
        of_features: Vectors = np.add.reduceat(self.feature_weights[rows], starts)
        return of_features + vectors @ self.vector_weights

    def predict(self, vectors: Vectors, features: Sequence[Sequence[str]]) -> list[Odds]:
        logits = self.score(vectors, features)
        powers = np.exp(logits - logits.max(axis=1, keepdims=True))
        rows = (powers / powers.sum(axis=1, keepdims=True)).tolist()
        return [dict(zip(self.categories, row, strict=True)) for row in rows]


def list_features(example: Example, question: str, answers: Answers) -> list[str]:
    wording = example.label_wording if question == "name" else example.wording
    earlier = [answers[name] for name in QUESTIONS[question] if name in answers]
    traits = f"relation={wording.relation}", f"case={wording.case}", f"name={wording.name_shape}"
    crossed = [f"{answer} {trait}" for answer in earlier for trait in traits]
    return [*wording.features, *example.features, *earlier, *crossed, "+".join(["after", *earlier])]


def choose_likeliest(odds: Odds) -> str:
    return max(odds, key=odds.__getitem__)


@dataclass
class Model:
    classifiers: dict[str, Classifier]
    """By question."""

    def judge(self, examples: Sequence[Example], known: Sequence[Answers]) -> list[dict[str, Odds]]:
        """By dimension, the odds for each example. `known` answers stand in for the model's own."""
        vectors = np.stack([example.vector for example in examples])
        answers, odds = list(map(dict, known)), {}
        for question in QUESTIONS:
            features = [
                list_features(e, question, a) for e, a in zip(examples, answers, strict=True)
            ]
            odds[question] = self.classifiers[question].predict(vectors, features)
            for own, own_odds in zip(answers, odds[question], strict=True):
                own.setdefault(question, choose_likeliest(own_odds))
        return [
            {
                BASE_FORM: _join_base_form(example, odds["kind"][n], odds["name"][n]),
                PART_OF_SPEECH: odds["part of speech"][n],
                REFERENCE: odds["reference"][n],
            }
            for n, example in enumerate(examples)
        ]


def _join_base_form(example: Example, kinds: Odds, names: Odds) -> Odds:
    names = {EXTENDED: 0.0} | names
    if defined := _find_name_by_definition(example):
        names = {name: (1 - _TRUST_IN_DEFINITIONS) * odds for name, odds in names.items()}
        names[defined] += _TRUST_IN_DEFINITIONS
    of_names = {name: kinds[NAME] * odds for name, odds in names.items()}
    return {kind: odds for kind, odds in kinds.items() if kind != NAME} | of_names


def _find_name_by_definition(example: Example) -> str | None:
    """The paper has too few extended names to learn from, and no lists of aliases at all."""
    if example.label_wording.extends_name:
        return EXTENDED
    is_listed = example.wording.relation == "equal"
    return ALIAS if is_listed and example.label_wording.relation == "other" else None


@cache
def _read_model_file() -> Any:
    return json.loads(MODEL_FILE.read_text("utf-8"))


def load_model(encoder: Encoder) -> Model:
    """The weights fit one encoder alone, which is known by its vector for one mention."""
    stored = _read_model_file()
    expected, [[found]] = np.array(stored["probe"]), encoder.encode([PROBE])
    if not np.allclose(found[-len(expected) :], expected, atol=0.05):
        raise SettingError(f"this encoder is no copy of {DEFAULT_ENCODER}, which the model needs.")
    return Model({question: Classifier.from_json(stored[question]) for question in QUESTIONS})
