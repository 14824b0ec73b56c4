"""Comparing two sets with each other."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Unpack

from nifcat.corpus.links import NIL
from nifcat.corpus.model import Corpus
from nifcat.diffing.differences import Difference, find_differences
from nifcat.diffing.effects import Effect, EffectCount, find_effects
from nifcat.entities.advice import learn_entities, suggest_resolve
from nifcat.formats.policy import ReadOptions
from nifcat.formats.reading import SetLike, read_in_role
from nifcat.runtime.memory import pause_collector
from nifcat.runtime.notebooks import Tabular
from nifcat.scoring.evaluation import Evaluation
from nifcat.scoring.evaluator import EvaluationOptions, evaluate, split_options
from nifcat.scoring.refusals import check_knowledge_bases
from nifcat.scoring.settings import Settings

if TYPE_CHECKING:
    from nifcat.sparql.endpoint import Endpoint


@dataclass(kw_only=True)
class Diff(Tabular):
    """Without a gold standard it has `differences`, and with one it has the rest."""

    old: str
    new: str
    differences: list[Difference] = field(default_factory=list)
    effects: list[Effect] = field(default_factory=list)
    counts: list[EffectCount] = field(default_factory=list)
    evaluation: Evaluation | None = field(default=None, repr=False)

    def list_rows(self) -> Sequence[Difference] | Sequence[Effect]:
        return self.effects if self.evaluation else self.differences


def diff(
    old: SetLike,
    new: SetLike,
    *,
    gold: "SetLike | None" = None,
    endpoint: "Endpoint | str | None" = None,
    settings: Settings | None = None,
    **options: Unpack[EvaluationOptions],
) -> Diff:
    """The changed spans, links and categories, or what the new run fixed and broke on `gold`.

    It takes the settings of `evaluate`, which decide what is right. On an `endpoint`, the sets are
    the names of published ones.
    """
    settings, read_options = split_options(settings, options)
    with pause_collector():
        given = [old, new] if gold is None else [gold, old, new]
        *reference, earlier, later = _read_sets(given, endpoint, read_options)
        if earlier.name == later.name:
            earlier, later = replace(earlier, name="old"), replace(later, name="new")
        result = Diff(old=earlier.name, new=later.name)
        if reference:
            result.evaluation = evaluate(
                *reference, earlier, later, settings=settings, **read_options
            )
            result.effects, result.counts = find_effects(result.evaluation)
        else:
            result.differences = _compare_versions(earlier, later, settings, read_options)
    return result


def _read_sets(
    sets: list[SetLike], endpoint: "Endpoint | str | None", options: ReadOptions
) -> list[Corpus]:
    if not endpoint:
        return read_in_role(sets, options, "gold" if sets[2:] else "unknown")
    # The libraries for the network take long to load.
    from nifcat.sparql.fetching import fetch_named

    return fetch_named(endpoint, list(map(str, sets)), options)


def _compare_versions(
    old: Corpus, new: Corpus, settings: Settings, options: ReadOptions
) -> list[Difference]:
    knowledge = learn_entities([old, new], settings.entity_files, options)
    old, new = knowledge.apply(old), knowledge.apply(new)
    command = suggest_resolve([old, new], is_further=bool(knowledge.files.entities))
    check_knowledge_bases(old.name, new.name, old.knowledge_bases(), new.knowledge_bases(), command)

    def name_link(corpus: Corpus, link: str) -> str:
        return NIL if corpus.find_entity(link) == NIL else knowledge.name_link(corpus, link) or link

    return list(find_differences(old, new, name_link))
