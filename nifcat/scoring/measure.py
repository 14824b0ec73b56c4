"""What a measure is. Each one is a subclass in a module of its own, in the `measures` package."""

from functools import cache
from importlib import import_module
from pkgutil import iter_modules
from typing import ClassVar

from nifcat.corpus.links import NIL
from nifcat.corpus.model import Annotation, Corpus
from nifcat.corpus.ranking import select_answers
from nifcat.scoring import measures
from nifcat.scoring.sides import Side, Sides


class Measure:
    """A measure only says which links are held against which. The counting is always the same."""

    name: ClassVar[str]
    description: ClassVar[str]
    """Completes the words "A prediction is right if", in a table's heading."""
    compares_entities: ClassVar[bool] = True
    counts_strays = True
    """Whether a link off the gold spans is wrong."""
    has_spans: ClassVar[bool] = True
    """Without spans there is no `All` row, and only whole documents can be resampled."""
    gives_only_recall: ClassVar[bool] = False
    """Whether any number of wrong links may stand beside the right one."""

    def prepare(self, corpus: Corpus, is_gold: bool) -> Corpus:
        """The set as this measure sees it. The given one must not be changed."""
        return corpus

    def select(self, system: Side, top: int) -> list[Annotation]:
        """Those of a system's links in one document that are its answers."""
        return select_answers(system.annotations, top)

    def arrange(self, sides: Sides) -> None:
        """Change one document's sides, so that an answer is right if it equals a label."""


def drop_ignored_nil(side: Side, sides: Sides) -> None:
    if sides.protocol.ignores_nil:
        side.keep(lambda annotation: side.entities[annotation.link] != NIL)


@cache
def load_measures() -> dict[str, type[Measure]]:
    for module in iter_modules(measures.__path__, f"{measures.__name__}."):
        import_module(module.name)
    found = Measure.__subclasses__()
    for measure in found:
        found += measure.__subclasses__()
    return {measure.name: measure for measure in found}
