"""Suggesting the categories that annotations lack."""

from collections.abc import Iterable, Sequence
from functools import cache, partial
from itertools import islice
from typing import Unpack

from nifcat.annotation.analysis import DEFAULT_PIPELINE, analyse_documents, load_pipeline
from nifcat.annotation.classifier import DIMENSIONS, Classifiers, load_classifiers
from nifcat.annotation.english import select_english
from nifcat.annotation.features import Example, FindLabel, add_earlier_categories, make_examples
from nifcat.corpus.links import NIL, normalize_link
from nifcat.corpus.model import Corpus, Document
from nifcat.corpus.vocabulary import Vocabulary
from nifcat.entities.entity_files import EntityFiles
from nifcat.entities.knowledge import Knowledge
from nifcat.entities.options import EntityOptions, split_entity_options
from nifcat.formats.policy import start_reading
from nifcat.formats.reading import SetLike, read
from nifcat.rdf.namespaces import expand
from nifcat.runtime.feedback import notify, pluralize, track
from nifcat.runtime.memory import pause_collector
from nifcat.runtime.output import StrPath
from nifcat.validation.fixes import OVERLAP, overlaps

_EXAMPLES_AT_ONCE = 5000


def categorize(
    source: SetLike,
    *,
    model: StrPath = DEFAULT_PIPELINE,
    language: str | None = None,
    **options: Unpack[EntityOptions],
) -> Corpus:
    """A copy of the set with its missing categories filled in, each marked as a suggestion.

    Overlap is exact, in any language. The other dimensions are suggested for English texts only,
    with the spaCy pipeline `model`. `language` is that of the texts that do not state their own.
    No category is ever changed.
    """
    files, read_options = split_entity_options(options)
    corpus = read(source, **read_options).copy()
    corpus.files += files.paths
    incomplete = _find_incomplete_documents(corpus)
    english = select_english(incomplete, language)
    if english:
        pipeline = load_pipeline(model)
        find_label = make_label_finder(corpus, files, start_reading(read_options).kb)
        analysed = zip(english, analyse_documents(pipeline, english), strict=True)
        examples = (
            example
            for document, analysis in track("Suggesting", analysed, len(english))
            for example in make_examples(document, analysis, find_label)
        )
        while some := list(islice(examples, _EXAMPLES_AT_ONCE)):
            suggest_categories(some, load_classifiers(), corpus.vocabulary)
        _warn_of_missing_labels(english, find_label)
    if others := len(incomplete) - len(english):
        notify(
            f"Only overlap was filled in for {pluralize(others, 'document')} with no English text. "
            "If they are English after all, pass --language en."
        )
    with pause_collector():
        for _, annotation, overlap in overlaps(corpus):
            if not corpus.vocabulary.within(annotation.categories, OVERLAP):
                annotation.suggest(overlap, 1.0, corpus.vocabulary)
    return corpus


def make_label_finder(corpus: Corpus, files: EntityFiles, kb: str) -> FindLabel:
    return cache(partial(Knowledge.of([corpus], files, kb).name_link, corpus))


def suggest_categories(
    examples: Sequence[Example], classifiers: Classifiers, vocabulary: Vocabulary
) -> None:
    """Give each example's annotation a suggestion in each dimension where it has no category."""
    decided: list[list[str]] = [[] for _ in examples]  # For each, the categories' names so far.
    for name in DIMENSIONS:
        dimension = expand(f"fel:{name}")
        guesses = classifiers[name].predict(list(map(add_earlier_categories, examples, decided)))
        for example, earlier, guess in zip(examples, decided, guesses, strict=True):
            annotation = example.annotation
            if stated := vocabulary.within(annotation.categories, dimension):
                earlier.append(vocabulary.name(stated[0]))
            else:
                annotation.suggest(expand(f"fel:{guess.category}"), guess.probability, vocabulary)
                earlier.append(guess.category)


def _find_incomplete_documents(corpus: Corpus) -> list[Document]:
    """The documents with an annotation that lacks a category which the classifiers can suggest."""
    dimensions = [expand(f"fel:{name}") for name in DIMENSIONS]

    @cache
    def is_complete(categories: tuple[str, ...]) -> bool:
        return all(corpus.vocabulary.within(categories, dimension) for dimension in dimensions)

    return [
        d for d in corpus.documents if not all(is_complete(a.categories) for a in d.annotations)
    ]


def _warn_of_missing_labels(documents: Iterable[Document], find_label: FindLabel) -> None:
    links = {annotation.link for document in documents for annotation in document.annotations}
    if missing := sum(find_label(link) is None and normalize_link(link) != NIL for link in links):
        notify(
            f"No label for {pluralize(missing, 'entity', 'entities')}, which makes for weak "
            "suggestions. Run nifcat resolve and pass --entities FILE, or pass --labels FILE."
        )
