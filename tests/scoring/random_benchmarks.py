"""Seeded corpora that have every trait that scoring knows of."""

import random

from nifcat import Annotation, Corpus, Document
from nifcat.corpus.links import NIL_LINK
from nifcat.corpus.vocabulary import load_default_vocabulary
from tests.support.basics import WIKI

LINKS = [WIKI + "A", WIKI + "B", WIKI + "AC/DC", NIL_LINK]
WORDS = 12


def make_benchmark(seed, documents=30):
    """A gold standard and two systems. Each word of a text has three letters and a space."""
    chance = random.Random(seed)
    gold, *systems = sets = [Corpus(f"{name}{seed}") for name in ("gold", "one", "other")]
    for number in range(documents):
        iri, text = f"http://example.org/{number}", f"{number:03} " * WORDS
        protocol = ("paper", "elevant", "hipe")[number % 3]
        labels = make_labels(chance) if chance.random() < 0.9 else []
        gold.documents.append(Document(iri, text, labels, corpus=protocol, protocol=protocol))
        gold.documents[-1].unplaced = int(chance.random() < 0.1)
        for system in systems:
            if chance.random() < 0.9:
                answers = make_answers(chance, labels)
                system.documents.append(Document(iri, text, answers, corpus=protocol))
                system.documents[-1].unplaced = int(chance.random() < 0.1)
    return sets


def make_labels(chance):
    labels = []

    def add_choice(first, last, parents):
        links = chance.sample(LINKS, chance.choice([1, 1, 2]))
        added = [Annotation(4 * first, 4 * last + 3, link, part_of=parents) for link in links]
        for label in added:
            label.optional = chance.random() < 0.25
            label.categories = choose_categories(chance)
        labels.extend(added)
        if last > first and chance.random() < 0.7:
            cut = chance.randrange(first, last)
            for words in chance.sample([(first, cut), (cut + 1, last)], chance.choice([1, 2, 2])):
                add_choice(*words, (added[0],))

    for first in range(0, WORDS, 4):
        add_choice(first, first + chance.randrange(4), ())
    return labels


def choose_categories(chance):
    vocabulary = load_default_vocabulary()
    chosen = [chance.choice(dimension.categories[:5]).iri for dimension in vocabulary.dimensions]
    return vocabulary.most_specific(chosen) if chance.random() < 0.8 else ()


def make_answers(chance, labels):
    """Right, wrong, tied and outranked links, on whole words and on parts of words."""
    right = {(label.begin, label.end): label.link for label in labels}
    stray = 4 * chance.randrange(WORDS)
    answers = []
    for (begin, end), link in ({(stray, stray + 3): LINKS[0]} | right).items():
        if chance.random() < 0.55:
            links = [link] * (chance.random() < 0.7) + chance.sample(
                LINKS, chance.choice([0, 0, 1])
            )
            start = begin + (chance.random() < 0.15)
            answers += [
                Annotation(start, end, given, rank=chance.choice([1, 1, 2]))
                for given in dict.fromkeys(links or [chance.choice(LINKS)])
            ]
    return answers
