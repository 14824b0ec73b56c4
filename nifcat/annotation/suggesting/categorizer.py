"""Suggesting the categories that annotations lack."""

from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from typing import Unpack

from nifcat.annotation.suggesting.encoder import DEFAULT_ENCODER, Encoder
from nifcat.annotation.suggesting.entity_words import EntityNamer
from nifcat.annotation.suggesting.examples import Example, make_examples
from nifcat.annotation.suggesting.model import (
    BASE_FORM,
    DIMENSIONS,
    NAME,
    PART_OF_SPEECH,
    Answers,
    Model,
    choose_likeliest,
    load_model,
)
from nifcat.corpus.model import Annotation, Corpus, Document
from nifcat.corpus.vocabulary import Vocabulary
from nifcat.entities.knowledge import Knowledge
from nifcat.entities.options import EntityOptions, split_entity_options
from nifcat.formats.builder import LANGUAGE_CODE
from nifcat.formats.policy import start_reading
from nifcat.formats.reading import SetLike, read
from nifcat.rdf.namespaces import expand
from nifcat.runtime.errors import SettingError
from nifcat.runtime.feedback import notify, pluralize
from nifcat.runtime.memory import pause_collector
from nifcat.runtime.output import StrPath
from nifcat.validation.fixes import OVERLAP, overlaps


def categorize(
    source: SetLike,
    *,
    model: StrPath | None = None,
    language: str | None = None,
    **options: Unpack[EntityOptions],
) -> Corpus:
    """A copy of the set with its missing categories filled in, each marked as a suggestion.

    Overlap is exact. `model` is the encoder's name or folder. `language` is that of the texts that
    do not state their own, and chooses the entities' labels. No category is ever changed.
    """
    corpus, namer = read_with_names(source, options)
    corpus = corpus.copy()
    for fitted, examples in examine(_find_incomplete_documents(corpus), namer, model, language):
        suggest_categories(examples, fitted, corpus.vocabulary)
    if wordless := len(_find_incomplete_documents(corpus)):
        notify(f"Only overlap was filled in for {pluralize(wordless, 'document')} with no text.")
    with pause_collector():
        for _, annotation, overlap in overlaps(corpus):
            if not corpus.vocabulary.within(annotation.categories, OVERLAP):
                annotation.suggest(overlap, 1.0, corpus.vocabulary)
    return corpus


def read_with_names(source: SetLike, options: EntityOptions) -> tuple[Corpus, EntityNamer]:
    files, read_options = split_entity_options(options)
    corpus = read(source, **read_options)
    knowledge = Knowledge.of([corpus], files, start_reading(read_options).kb)
    return knowledge.apply(corpus), EntityNamer(corpus, knowledge)


def examine(
    documents: Sequence[Document], namer: EntityNamer, model: StrPath | None, language: str | None
) -> Iterator[tuple[Model, list[Example]]]:
    """The examples in batches. The encoder is loaded only if there are words to give it."""
    if language and not LANGUAGE_CODE.fullmatch(language):
        raise SettingError(f"{language!r} is not a language code such as en or pt-BR.")
    if not any(document.anchor(a) for document in documents for a in document.annotations):
        return
    encoder, fitted = _load(str(model or DEFAULT_ENCODER))
    for examples in make_examples(documents, encoder, namer, language):
        yield fitted, examples
    if namer.unnamed:
        notify(
            f"No label for {pluralize(len(namer.unnamed), 'entity', 'entities')}, which makes for "
            "weak suggestions. Run nifcat resolve and pass --entities FILE, or pass --labels FILE."
        )
    if namer.untranslated:
        counted = pluralize(len(namer.untranslated), "entity", "entities")
        notify(
            f"No label in the text's language for {counted}, so a full name may be taken for an "
            "alias. nifcat resolve finds such labels for --entities."
        )


@lru_cache(maxsize=1)
def _load(name: str) -> tuple[Encoder, Model]:
    """Loading takes seconds, which a notebook or a loop should spend once."""
    encoder = Encoder(name)
    return encoder, load_model(encoder)


def suggest_categories(examples: Sequence[Example], model: Model, vocabulary: Vocabulary) -> None:
    """Give each example's annotation a suggestion in each dimension where it has no category."""
    known = [read_answers(example.annotation, vocabulary) for example in examples]
    for example, by_dimension in zip(examples, model.judge(examples, known), strict=True):
        stated = {name: find_stated(example.annotation, name, vocabulary) for name in DIMENSIONS}
        for dimension, odds in by_dimension.items():
            if not stated[dimension]:
                # The confidence stays as low as it is, so that a review soon comes to the clash.
                fitting = {c: p for c, p in odds.items() if _goes_together(stated | {dimension: c})}
                best = choose_likeliest(fitting or odds)
                example.annotation.suggest(expand(f"fel:{best}"), round(odds[best], 3), vocabulary)


def _goes_together(categories: dict[str, str | None]) -> bool:
    """Whether the rules `pro-form-anaphoric` and `verb-as-name` would let these pass."""
    form, part, reference = map(categories.get, DIMENSIONS)
    if form and reference and (form == "ProForm") != (reference == "AnaphoricReference"):
        return False
    return not (form and form.endswith(NAME) and part == "VerbPoS")


def find_stated(annotation: Annotation, dimension: str, vocabulary: Vocabulary) -> str | None:
    stated = vocabulary.within(annotation.categories, expand(f"fel:{dimension}"))
    return vocabulary.name(stated[0]) if stated else None


def read_answers(annotation: Annotation, vocabulary: Vocabulary) -> Answers:
    """What the annotation's own categories answer of the questions that later ones depend on."""
    form, part = (find_stated(annotation, name, vocabulary) for name in (BASE_FORM, PART_OF_SPEECH))
    answers = {"kind": NAME if form and form.endswith(NAME) else form, "part of speech": part}
    return {question: answer for question, answer in answers.items() if answer}


def _find_incomplete_documents(corpus: Corpus) -> list[Document]:
    """The documents with an annotation that lacks a category which the model can suggest."""
    dimensions = [expand(f"fel:{name}") for name in DIMENSIONS]

    @cache
    def is_complete(categories: tuple[str, ...]) -> bool:
        return all(corpus.vocabulary.within(categories, dimension) for dimension in dimensions)

    return [
        d for d in corpus.documents if not all(is_complete(a.categories) for a in d.annotations)
    ]
