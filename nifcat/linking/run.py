"""Running a linker over a corpus."""

from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field, replace
from typing import Unpack

from nifcat.corpus.model import Corpus
from nifcat.formats.assembling import read_files
from nifcat.formats.policy import ReadOptions, start_reading
from nifcat.formats.reading import SetLike, locate
from nifcat.linking.client import ServiceClient
from nifcat.linking.functions import LinkingFunction, call_function, load_function
from nifcat.linking.linker import Linker
from nifcat.linking.predictions import build_predictions
from nifcat.linking.service import FoundLink, Passage, PassageError, RefusalError, Service
from nifcat.linking.splitting import SplitDocument, split_document
from nifcat.runtime.errors import InputError, Place, ServiceError
from nifcat.runtime.feedback import notify, pluralize, track

FAILURES_IN_A_ROW = 10
"""After so many the linker is taken to be down, and the rest is not tried."""

_Reply = list[FoundLink] | PassageError | RefusalError


@dataclass
class _Replies:
    """What became of each passage. One that was never tried is in neither mapping."""

    links: dict[Passage, list[FoundLink]] = field(default_factory=dict)
    errors: dict[Passage, Exception] = field(default_factory=dict)


def link(
    source: SetLike, linker: Linker | str | LinkingFunction, **options: Unpack[ReadOptions]
) -> Corpus:
    """Return the linker's predictions for the texts of a set, which need have no annotations.

    If any document fails, a `ServiceError` names it and there is no result. A service's replies
    are cached, so the same call goes on from there.
    """
    linker = linker if isinstance(linker, Linker) else Linker(linker)
    corpus = _read_texts(source, options, needs_annotations=linker.given_spans)
    documents = [split_document(document, linker) for document in corpus.documents]
    # A passage that occurs twice is sent once.
    passages = list(dict.fromkeys(placed.passage for d in documents for placed in d.passages))
    if linker.service:
        requests = pluralize(len(passages), "request")
        notify(f"Sending the text of {corpus.name} to {linker.host}, in {requests}.")
        replies = _ask_service(passages, linker.service, linker)
    else:
        replies = _ask_function(passages, linker, start_reading(options).kb)
    if replies.errors:
        raise ServiceError(_describe_failures(documents, passages, replies, linker))
    return build_predictions(corpus, documents, replies.links, linker)


def _read_texts(source: SetLike, options: ReadOptions, *, needs_annotations: bool) -> Corpus:
    reading = replace(start_reading(options), needs_annotations=needs_annotations)
    located = locate(source, options)
    corpus = located if isinstance(located, Corpus) else read_files(located, reading)
    if not corpus.documents:
        raise InputError(Place(corpus.name), "it has no documents.")
    for document in corpus.documents:
        if document.text is None:
            raise InputError(Place(corpus.name), f"{document.iri} has no text to send.")
    return corpus


def _ask_function(passages: Sequence[Passage], linker: Linker, kb: str) -> _Replies:
    function = load_function(linker.which) if isinstance(linker.which, str) else linker.which

    def ask(passage: Passage) -> _Reply:
        try:
            return call_function(function, passage, parameters=linker.parameters, kb=kb)
        except PassageError as error:
            return error

    return _collect(passages, map(ask, passages))


def _ask_service(passages: Sequence[Passage], service: Service, linker: Linker) -> _Replies:
    client = ServiceClient(service, linker)
    refusals = []

    def ask(passage: Passage) -> _Reply:
        try:
            return client.find_links(passage)
        except PassageError as error:
            return error
        except RefusalError as error:
            refusals.append(error)
            client.stop()
            return error

    pool = ThreadPoolExecutor(linker.workers)
    try:
        replies = _collect(passages, pool.map(ask, passages))
    finally:
        client.stop()
        pool.shutdown(cancel_futures=True)
    if refusals:
        raise ServiceError(
            f"{linker.address}: {refusals[0]}\nThe replies so far are cached, "
            "so the same command goes on from here."
        )
    if client.cached:
        cached = pluralize(len(client.cached), "reply", "replies")
        notify(f"{cached} came from the cache. --fresh asks again.")
    return replies


def _collect(passages: Sequence[Passage], replies: Iterator[_Reply]) -> _Replies:
    """Take the replies as they come, until they end or too many fail in a row."""
    collected, failures = _Replies(), 0
    for passage, reply in track("Linking", zip(passages, replies, strict=True), len(passages)):
        if isinstance(reply, Exception):
            collected.errors[passage] = reply
            failures += 1
        else:
            collected.links[passage] = reply
            failures = 0
        if failures >= FAILURES_IN_A_ROW:
            break
    return collected


def _describe_failures(
    documents: Sequence[SplitDocument],
    passages: Sequence[Passage],
    replies: _Replies,
    linker: Linker,
) -> str:
    causes = []
    for split in documents:
        failed = [placed.passage for placed in split.passages if placed.passage in replies.errors]
        if failed:
            causes.append(f"  {split.document.iri}: {replies.errors[failed[-1]]}")
    count = pluralize(len(causes), "document")
    lines = [f"{linker.name} failed on {count}, so nothing was written.", *causes]
    if len(replies.links) + len(replies.errors) < len(passages):
        lines.append(f"The run was stopped after {FAILURES_IN_A_ROW} failures in a row.")
    if linker.service:
        lines.append("The other replies are cached, so the same command asks only for the rest.")
    return "\n".join(lines)
