"""The page that documents the vocabulary."""

from nifcat.corpus.vocabulary import Vocabulary
from nifcat.pages.rendering import render


def render_vocabulary(vocabulary: Vocabulary) -> str:
    listed = {*vocabulary.categories, *(dimension.iri for dimension in vocabulary.dimensions)}
    others = [term for term in vocabulary.terms() if term not in listed]
    return render("vocabulary.html", vocabulary=vocabulary, others=others)
