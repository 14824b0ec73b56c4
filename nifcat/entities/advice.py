"""Telling the user how to get the facts that are lacking."""

import shlex
from collections.abc import Collection, Iterable, Sequence

from nifcat.corpus.model import Corpus
from nifcat.entities.entity_files import EntityFiles
from nifcat.entities.knowledge import Knowledge
from nifcat.formats.policy import ReadOptions, start_reading
from nifcat.runtime.feedback import notify, pluralize


def format_resolve_command(arguments: Iterable[str], output: str = "entities.ttl") -> str:
    return shlex.join(["nifcat", "resolve", *arguments, "-o", output])


def suggest_resolve(corpora: Sequence[Corpus], output: str = "entities.ttl") -> str:
    """The command that looks up the entities of these sets, with the options that read them."""
    if not all(corpus.arguments for corpus in corpora):
        return f"nifcat.resolve(*sets, output={output!r})"
    paths = dict.fromkeys(corpus.arguments[0] for corpus in corpora)
    return format_resolve_command([*paths, *corpora[0].arguments[1:]], output)


def list_gaps(corpora: Sequence[Corpus], knowledge: Knowledge) -> list[str]:
    """A caveat, if the sets have links that were not looked up with the others."""
    if not knowledge.files.entities:
        return []
    entities = {entity for corpus in corpora for entity in corpus.own_entities().values()}
    lacking = knowledge.list_lacking(entities)
    command = suggest_resolve(corpora, str(knowledge.files.entities[-1]))
    return [describe_gap(knowledge.files, lacking, command)] if lacking else []


def describe_gap(files: EntityFiles, lacking: Collection[str], command: str) -> str:
    return (
        f"{files.entities[-1]} says nothing of {pluralize(len(lacking), 'entity', 'entities')} "
        f"here. To write it anew, run this, with any other sets that it serves: {command}"
    )


def learn_entities(
    corpora: Sequence[Corpus], files: EntityFiles, options: ReadOptions, *, portable: bool = False
) -> Knowledge:
    """What the files say of the sets' entities, with a notice of what they lack."""
    knowledge = Knowledge.of(corpora, files, start_reading(options).wiki, portable=portable)
    for gap in list_gaps(corpora, knowledge):
        notify(gap)
    return knowledge
