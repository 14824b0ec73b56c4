"""What the model learns from: the paper's gold standard, and treebanks in five languages."""

import gzip
from dataclasses import replace
from typing import NamedTuple

import nifcat
from benchmarks.harness import DATA
from nifcat.annotation.suggesting.categorizer import find_stated, read_answers, read_with_names
from nifcat.annotation.suggesting.entity_words import EntityWords
from nifcat.annotation.suggesting.examples import Example, make_examples
from nifcat.annotation.suggesting.model import BASE_FORM, EXTENDED, NAME, REFERENCE

LANGUAGES = ("en", "de", "es", "fr", "ru")
FROM_TREEBANK = "treebank"
"""A feature that takes up what the treebanks tag otherwise than the paper. It is not stored."""
_KINDS = {"PROPN": NAME, "NUM": "NumericTemporalForm"} | dict.fromkeys(
    ("NOUN", "VERB", "ADV"), "CommonForm"
)
_PARTS = {"ADJ": "AdjectivePoS", "VERB": "VerbPoS", "ADV": "AdverbPoS"}
_NUMBERS = {"Number=Sing": "SingularNounPhrasePoS", "Number=Plur": "PluralNounPhrasePoS"}


class Sample(NamedTuple):
    example: Example
    answers: dict[str, str]
    """The right ones. A treebank knows only some."""
    source: str
    """A corpus, or a language."""
    form: str
    """`plain`, `lower case` or `no labels`."""
    tag: str = ""
    """A treebank's own part of speech."""


def put_in_lower_case(documents):
    def lower(text):
        return "".join(c.lower() if len(c.lower()) == 1 else c for c in text)

    return [replace(document, text=lower(document.text)) for document in documents]


def hide_labels(*_):
    return EntityWords()


def list_examples(documents, encoder, name_entity):
    return [e for batch in make_examples(documents, encoder, name_entity, None) for e in batch]


def sample_paper(gold, encoder):
    vocabulary, (_, namer) = gold.vocabulary, read_with_names(gold, {})

    def answer(annotation):
        answers = read_answers(annotation, vocabulary)
        answers["reference"] = find_stated(annotation, REFERENCE, vocabulary)
        form = find_stated(annotation, BASE_FORM, vocabulary)
        return answers | ({"name": form} if answers["kind"] == NAME and form != EXTENDED else {})

    forms = {
        "plain": (gold.documents, namer),
        "lower case": (put_in_lower_case(gold.documents), namer),
        "no labels": (gold.documents, hide_labels),
    }
    return [
        Sample(example, answer(example.annotation), example.document.corpus, form)
        for form, (documents, name_entity) in forms.items()
        for example in list_examples(documents, encoder, name_entity)
    ]


def answer_for_word(tag, features, is_part_of_name):
    number = next((_NUMBERS[feature] for feature in features if feature in _NUMBERS), None)
    if "PronType=Prs" in features and "Reflex=Yes" not in features:
        # The paper calls "his" an adjective.
        answers = {
            "kind": "ProForm",
            "part of speech": "AdjectivePoS" if "Poss=Yes" in features else number,
        }
    else:
        part = number if tag in ("NOUN", "PROPN") else _PARTS.get(tag)
        # An adjective may be a name, as "French" is, and the treebanks do not say.
        answers = {"kind": None if is_part_of_name else _KINDS.get(tag), "part of speech": part}
    return {question: answer for question, answer in answers.items() if answer}


def read_treebank(language):
    """Each sentence as a document, and by the link of each word its lemma, tag and answers."""
    documents, words = [], {}
    content = gzip.decompress((DATA / f"treebanks/{language}.excerpt.conllu.gz").read_bytes())
    for sentence in content.decode().strip().split("\n\n"):
        lines = sentence.split("\n")
        text = next(
            line.removeprefix("# text = ") for line in lines if line.startswith("# text = ")
        )
        documents.append(nifcat.Document(f"urn:{language}:{len(documents)}", text))
        end = last_joined = 0
        for cells in (line.split("\t") for line in lines if not line.startswith("#")):
            number, form, lemma, tag, _, features, *_, remarks = cells
            first, is_contraction, last = number.partition("-")
            if "." in number or int(first) <= last_joined:
                continue
            begin = text.index(form, end)
            end, last_joined = begin + len(form), int(last or 0)
            is_part_of_name = "Proper=True" in remarks and tag != "PROPN"
            answers = answer_for_word(tag, features.split("|"), is_part_of_name)
            if answers and not is_contraction:
                link = f"urn:word:{len(words)}"
                words[link] = lemma, tag, answers
                documents[-1].annotations.append(nifcat.Annotation(begin, end, link))
    return documents, words


def sample_treebank(language, encoder):
    """Every word with no label, as it is tested. Half come again, with their lemma as a label."""
    documents, words = read_treebank(language)

    def name_by_lemma(link, *_):
        lemma, _, answers = words[link]
        label = lemma[:1].upper() + lemma[1:]
        return (
            EntityWords() if answers.get("kind") == "ProForm" else EntityWords(label, label, label)
        )

    forms = {
        "no labels": (documents, hide_labels),
        "plain": (documents[::4], name_by_lemma),
        "lower case": (put_in_lower_case(documents[1::4]), name_by_lemma),
    }
    return [
        Sample(example, words[link][2], language, form, tag=words[link][1])
        for form, (chosen, name_entity) in forms.items()
        for example in list_examples(chosen, encoder, name_entity)
        for link in [example.annotation.link]
    ]
