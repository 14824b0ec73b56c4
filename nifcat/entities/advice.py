"""Telling the user how to get the facts that are lacking."""

import shlex
from collections.abc import Collection, Iterable, Sequence

from nifcat.corpus.model import Corpus
from nifcat.entities.entity_files import EntityFiles
from nifcat.entities.knowledge import Knowledge
from nifcat.formats.policy import ReadOptions, start_reading
from nifcat.runtime.feedback import notify, pluralize

_FILE = "entities.ttl"
_FURTHER_FILE = "more-entities.ttl"
"""The file that the user has may serve other sets too, so no advice replaces it."""


def format_resolve_command(arguments: Iterable[str], *, is_further: bool = False) -> str:
    """`is_further` says that the user already has a file of entities."""
    output = _FURTHER_FILE if is_further else _FILE
    return shlex.join(["nifcat", "resolve", *arguments, "-o", output])


def suggest_resolve(corpora: Sequence[Corpus], *, is_further: bool = False) -> str:
    """The command that looks up the entities of these sets, with the options that read them."""
    if not all(corpus.arguments for corpus in corpora):
        return f"nifcat.resolve(*sets, output={_FURTHER_FILE if is_further else _FILE!r})"
    paths = dict.fromkeys(corpus.arguments[0] for corpus in corpora)
    return format_resolve_command([*paths, *corpora[0].arguments[1:]], is_further=is_further)


def list_gaps(corpora: Sequence[Corpus], knowledge: Knowledge) -> list[str]:
    """A caveat, if the sets have links that were not looked up with the others."""
    if not knowledge.files.entities:
        return []
    entities = {entity for corpus in corpora for entity in corpus.own_entities().values()}
    lacking = knowledge.list_lacking(entities)
    return [describe_gap(lacking, suggest_resolve(corpora, is_further=True))] if lacking else []


def describe_gap(lacking: Collection[str], command: str) -> str:
    return (
        f"--entities says nothing of {pluralize(len(lacking), 'entity', 'entities')} here. "
        f"Pass it a second file too, from: {command}"
    )


def learn_entities(
    corpora: Sequence[Corpus], files: EntityFiles, options: ReadOptions, *, portable: bool = False
) -> Knowledge:
    """What the files say of the sets' entities, with a notice of what they lack."""
    knowledge = Knowledge.of(corpora, files, start_reading(options).kb, portable=portable)
    for gap in list_gaps(corpora, knowledge):
        notify(gap)
    return knowledge
