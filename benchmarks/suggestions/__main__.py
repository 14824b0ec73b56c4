"""Fits the model behind `nifcat categorize`, and measures it.

python -m benchmarks.suggestions          prints the tables of docs/suggesting.md
python -m benchmarks.suggestions --write  also writes the bundled model, fitted on everything
"""

import json
import logging
import sys

import nifcat
from benchmarks.harness import GOLD
from benchmarks.suggestions import measuring
from benchmarks.suggestions.fitting import Fitter
from benchmarks.suggestions.samples import FROM_TREEBANK, LANGUAGES, sample_paper, sample_treebank
from nifcat.annotation.suggesting.encoder import Encoder
from nifcat.annotation.suggesting.model import MODEL_FILE, PROBE, Model


def round_off(weights, digits):
    # Adding 0 turns -0.0 into 0.0.
    return (weights.astype(float).round(digits) + 0).tolist()


def write_model(classifiers, encoder):
    """Write one feature a line, so that the file can be read and its changes reviewed."""
    stored = {"probe": round_off(encoder.encode([PROBE])[0][0, -32:], 3)}
    for question, classifier in classifiers.items():
        rows = {f: row for f, row in classifier.row_of_feature.items() if f != FROM_TREEBANK}
        stored[question] = {
            "categories": classifier.categories,
            "features": {f: round_off(classifier.feature_weights[n], 3) for f, n in rows.items()},
            "vector": round_off(classifier.vector_weights.T, 4),
        }
    text = json.dumps(stored, separators=(",", ":"))
    MODEL_FILE.write_text(text.replace("],", "],\n") + "\n")


def main():
    logging.getLogger("nifcat").setLevel(logging.ERROR)
    gold, encoder = nifcat.read(GOLD), Encoder()
    paper = sample_paper(gold, encoder)
    treebanks = [sample for name in LANGUAGES for sample in sample_treebank(name, encoder)]
    corpora, fitter = sorted({sample.source for sample in paper}), Fitter(paper, treebanks)
    if "--write" in sys.argv:
        write_model(fitter.fit(corpora), encoder)
    models = {left_out: Model(fitter.fit(sorted({*corpora} - {left_out}))) for left_out in corpora}
    trials = measuring.suggest_anew(paper, models)
    measuring.print_accuracy(trials, corpora)
    print()
    measuring.print_shifts(gold, trials)
    print()
    measuring.print_second_opinion(paper, models)
    print()
    measuring.print_languages(paper, treebanks, fitter.choose_settings(corpora))


if __name__ == "__main__":
    main()
