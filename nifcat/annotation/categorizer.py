"""Suggesting the categories that annotations lack."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import cache
from itertools import islice
from pathlib import Path
from typing import Unpack

from nifcat.annotation import english
from nifcat.annotation.features import features_of, given
from nifcat.annotation.labels import title_in
from nifcat.annotation.model import DIMENSIONS, Model, bundled_model
from nifcat.corpus.links import NIL, normalize_link
from nifcat.corpus.model import Annotation, Corpus
from nifcat.corpus.vocabulary import Vocabulary
from nifcat.entities.mappings import read_labels
from nifcat.formats.policy import ReadOptions, start_reading
from nifcat.formats.reading import SetLike, read
from nifcat.rdf.namespaces import expand
from nifcat.runtime.feedback import notify, pluralize, track
from nifcat.runtime.memory import pause_collector
from nifcat.runtime.output import StrPath
from nifcat.validation.fixes import OVERLAP, overlaps

Example = tuple[Annotation, list[str]]


def categorize(
    source: SetLike,
    *,
    model: StrPath = english.DEFAULT_PIPELINE,
    labels: Iterable[StrPath] = (),
    language: str | None = None,
    **options: Unpack[ReadOptions],
) -> Corpus:
    """A copy of the set with its missing categories filled in, each marked as a suggestion.

    Overlap is exact, in any language. The other dimensions are suggested for English texts only,
    with the spaCy pipeline `model`. `language` is that of the texts that do not state their own,
    and `labels` are files that give the names of entities. No category is ever changed.
    """
    original = read(source, **options)
    copies = [replace(d, annotations=list(map(replace, d.annotations))) for d in original.documents]
    label_files = tuple(map(Path, labels))
    corpus = replace(original, documents=copies, files=original.files + label_files)
    vocabulary = corpus.vocabulary
    kinds = {annotation.categories for annotation in corpus.annotations()}
    whole = {k for k in kinds if all(vocabulary.within(k, expand(f"fel:{d}")) for d in DIMENSIONS)}
    lacking = [d for d in corpus.documents if any(a.categories not in whole for a in d.annotations)]
    if documents := english.english_documents(lacking, language):
        pipeline = english.load_pipeline(model)
        label_of = labeller(corpus, label_files, start_reading(options).wiki)
        analysed = zip(documents, english.analyses(pipeline, documents), strict=True)
        examples = (
            example
            for document, analysis in track("Suggesting", analysed, len(documents))
            for example in features_of(document, analysis, label_of)
        )
        while batch := list(islice(examples, 5000)):
            suggest(batch, bundled_model(), vocabulary)
        links = {a.link for document in documents for a in document.annotations}
        if unnamed := sum(label_of(link) is None and normalize_link(link) != NIL for link in links):
            notify(
                f"No label for {pluralize(unnamed, 'entity', 'entities')}, which makes for weak "
                "suggestions. Pass --labels FILE."
            )
    if others := len(lacking) - len(documents):
        notify(
            f"Only overlap was filled in for {pluralize(others, 'document')} with no English text. "
            "If they are English after all, pass --language en."
        )
    with pause_collector():
        for _, annotation, overlap in overlaps(corpus):
            if not vocabulary.within(annotation.categories, OVERLAP):
                annotation.suggest(overlap, 1.0, vocabulary)
    return corpus


def labeller(
    corpus: Corpus, files: Iterable[StrPath] = (), wiki: str = "en"
) -> Callable[[str], str | None]:
    """An entity's label: from the files, else the title in its link, else from the data."""
    in_data = corpus.labels()
    in_files = read_labels(files, set(corpus.entities().values()), wiki)

    @cache
    def label_of(link: str) -> str | None:
        target = corpus.followed(link)
        if normalize_link(target) == NIL:
            return None
        return (
            in_files.get(normalize_link(target))
            or title_in(target)
            or in_data.get(target)
            or in_data.get(link)
        )

    return label_of


def suggest(examples: Sequence[Example], model: Model, vocabulary: Vocabulary) -> None:
    decided: list[list[str]] = [[] for _ in examples]
    for name in DIMENSIONS:
        dimension = expand(f"fel:{name}")
        inputs = [
            given(features, before) for (_, features), before in zip(examples, decided, strict=True)
        ]
        for (annotation, _), before, (category, confidence) in zip(
            examples, decided, model[name].predict(inputs), strict=True
        ):
            if stated := vocabulary.within(annotation.categories, dimension):
                category = vocabulary.name(stated[0])
            else:
                annotation.suggest(expand(f"fel:{category}"), confidence, vocabulary)
            before.append(category)
