"""The categories that people gave and that the model strongly doubts."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Unpack

from nifcat.annotation.suggesting.categorizer import examine, read_with_names
from nifcat.annotation.suggesting.examples import Example
from nifcat.annotation.suggesting.model import Model, choose_likeliest
from nifcat.corpus.model import Annotation, Document
from nifcat.corpus.vocabulary import Vocabulary
from nifcat.entities.options import EntityOptions
from nifcat.formats.reading import SetLike
from nifcat.rdf.namespaces import expand
from nifcat.runtime.errors import SettingError
from nifcat.runtime.feedback import notify, pluralize
from nifcat.runtime.json_text import format_json
from nifcat.runtime.notebooks import Tabular
from nifcat.runtime.output import StrPath
from nifcat.runtime.spreadsheet import format_csv
from nifcat.runtime.tables import check_format
from nifcat.runtime.terminal import strip_controls
from nifcat.validation.fixes import OVERLAP, overlaps

DOUBTFUL = 0.05
"""A category is doubted if the model gives it a lower probability than this."""
AROUND = 30


class Doubt(NamedTuple):
    """A category that was given, and the one that the model takes instead."""

    corpus: str | None
    document: str
    begin: int
    end: int
    before: str
    mention: str
    after: str
    link: str
    given: str
    probability: float
    """That of the given category."""
    instead: str


@dataclass
class SecondOpinion(Tabular):
    """The doubts on a set's categories, strongest first."""

    doubts: list[Doubt]
    checked: int
    """How many of the categories that people gave could be checked."""

    def list_rows(self) -> list[Doubt]:
        return self.doubts


def check_categories(
    source: SetLike,
    *,
    model: StrPath | None = None,
    language: str | None = None,
    **options: Unpack[EntityOptions],
) -> SecondOpinion:
    """Find the confirmed categories that the model of `categorize` finds very unlikely."""
    corpus, namer = read_with_names(source, options)
    vocabulary = corpus.vocabulary
    checked = sum(len(_list_confirmed(annotation)) for annotation in corpus.annotations())
    if not checked:
        raise SettingError(f"{corpus.name} has no category that a person gave, so none to check.")
    doubts = [
        _describe(document, annotation, given, 0, overlap, vocabulary)
        for document, annotation, overlap in overlaps(corpus)
        for given in vocabulary.within(_list_confirmed(annotation), OVERLAP)
        if given != overlap
    ]
    wordless = (a for d in corpus.documents for a in d.annotations if not d.anchor(a))
    if unread := sum(
        not vocabulary.within((c,), OVERLAP) for a in wordless for c in _list_confirmed(a)
    ):
        checked -= unread
        notify(f"With no text, {pluralize(unread, 'category', 'categories')} could not be checked.")
    documents = [d for d in corpus.documents if any(map(_list_confirmed, d.annotations))]
    for fitted, examples in examine(documents, namer, model, language):
        doubts += find_doubts(examples, fitted, vocabulary)
    return SecondOpinion(
        sorted(doubts, key=lambda d: (d.probability, d.document, d.begin)), checked
    )


def find_doubts(
    examples: Sequence[Example], model: Model, vocabulary: Vocabulary
) -> Iterator[Doubt]:
    # The model sees none of the given categories, since a wrong one would mislead it on the others.
    judged = model.judge(examples, [{}] * len(examples))
    for (document, annotation, *_), by_dimension in zip(examples, judged, strict=True):
        for dimension, odds in by_dimension.items():
            for given in vocabulary.within(_list_confirmed(annotation), expand(f"fel:{dimension}")):
                # A category of the user's own is one that the model cannot judge.
                if (probability := odds.get(vocabulary.name(given), 1)) < DOUBTFUL:
                    instead = expand(f"fel:{choose_likeliest(odds)}")
                    yield _describe(document, annotation, given, probability, instead, vocabulary)


def _list_confirmed(annotation: Annotation) -> tuple[str, ...]:
    suggested = dict(annotation.suggested)
    return tuple(category for category in annotation.categories if category not in suggested)


def _describe(
    document: Document,
    annotation: Annotation,
    given: str,
    probability: float,
    instead: str,
    vocabulary: Vocabulary,
) -> Doubt:
    text, begin, end = document.text or "", annotation.begin, annotation.end
    return Doubt(
        corpus=document.corpus,
        document=document.id,
        begin=begin,
        end=end,
        before=text[max(0, begin - AROUND) : begin],
        mention=document.anchor(annotation) or "",
        after=text[end : end + AROUND],
        link=annotation.link,
        given=vocabulary.label(given),
        probability=round(probability, 4),
        instead=vocabulary.label(instead),
    )


def format_doubts(opinion: SecondOpinion, format: str = "text") -> str:
    """The doubts as `text`, `csv` or `json`."""
    check_format(format, ("text", "csv", "json"))
    if format == "json":
        doubts = [doubt._asdict() for doubt in opinion.doubts]
        return format_json({"checked": opinion.checked, "doubts": doubts})
    if format == "csv":
        return format_csv([Doubt._fields, *opinion.doubts])
    lines = []
    for doubt in opinion.doubts:
        words = " ".join(f"{doubt.before}[{doubt.mention}]{doubt.after}".split())
        lines += [
            f"{doubt.document}, {doubt.begin} to {doubt.end}: …{words}…",
            f"  {doubt.link}",
            f"  {doubt.given} ({doubt.probability:.1%}) may be {doubt.instead}.",
        ]
    checked = pluralize(opinion.checked, "category", "categories")
    lines.append(f"The model strongly doubts {len(opinion.doubts):,} of {checked}.")
    return "".join(f"{strip_controls(line)}\n" for line in lines)
