"""Running a linker over a corpus."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import partial
from itertools import pairwise
from typing import NamedTuple, Unpack

from nifcat.corpus.model import Annotation, Corpus, Document
from nifcat.corpus.passages import cut_into_pieces, find_sentence_starts
from nifcat.formats.policy import ReadOptions, start_reading
from nifcat.formats.reading import SetLike, locate, read_files
from nifcat.linking import functions
from nifcat.linking.client import Client
from nifcat.linking.linker import Linker
from nifcat.linking.service import Failure, Found, Passage, Refusal
from nifcat.rdf import namespaces as ns
from nifcat.rdf.terms import format_literal
from nifcat.runtime.errors import InputError, Place, ServiceError
from nifcat.runtime.feedback import notify, pluralize, track
from nifcat.runtime.network import find_cache_folder

FAILURES_IN_A_ROW = 10
"""After so many the service is taken to be down, and the rest is not tried."""


class _Job(NamedTuple):
    document: Document
    shift: int
    passage: Passage


def link(
    source: SetLike, linker: Linker | str | functions.Function, **options: Unpack[ReadOptions]
) -> Corpus:
    """The linker's predictions for the texts of a set, which need have no annotations.

    If any document fails, a `ServiceError` names it and there is no result. Replies are cached, so
    the same call goes on from there.
    """
    linker = linker if isinstance(linker, Linker) else Linker(linker)
    reading = replace(start_reading(options), needs_annotations=linker.given_spans)
    found = locate(source, options)
    corpus = found if isinstance(found, Corpus) else read_files(found, reading)
    if not corpus.documents:
        raise InputError(Place(corpus.name), "it has no documents.")
    if lacking := [document.iri for document in corpus.documents if document.text is None]:
        raise InputError(Place(corpus.name), f"{lacking[0]} has no text to send.")
    jobs = [job for document in corpus.documents for job in _jobs(document, linker)]
    passages = list(dict.fromkeys(job.passage for job in jobs))
    if linker.service:
        replies = _from_service(passages, linker, corpus.name)
    else:
        function = (
            functions.load_function(linker.which) if isinstance(linker.which, str) else linker.which
        )
        ask = partial(_attempt, partial(functions.call, function, linker.parameters, reading.wiki))
        replies = _collect(passages, map(ask, passages))
    _check_whole(jobs, replies, linker)
    return _predictions(corpus, jobs, replies, linker)


def _jobs(document: Document, linker: Linker) -> Iterator[_Job]:
    text = document.text or ""
    language = (document.language or linker.language or "en").lower().partition("-")[0]
    spans = list(document.mentions()) if linker.given_spans else []
    uncut = {at for begin, end in spans for at in range(begin + 1, end)}
    starts = (
        [at for at in find_sentence_starts(document) if at not in uncut] if linker.sentences else []
    )
    limit = linker.longest or (linker.service.longest if linker.service else len(text))
    for start, stop in pairwise([0, *starts, len(text)]):
        for begin, end in cut_into_pieces(text, start, stop, limit, uncut):
            begin += len(text[begin:end]) - len(text[begin:end].lstrip())
            words = text[begin:end].rstrip()
            inside = spans[bisect_left(spans, (begin,)) : bisect_left(spans, (end,))]
            given = tuple((b - begin, e - begin) for b, e in inside if e <= begin + len(words))
            if words and (given or not linker.given_spans):
                yield _Job(document, begin, Passage(words, language, given or None))


Reply = list[Found] | Failure | Refusal


def _attempt(ask: Callable[[Passage], list[Found]], passage: Passage) -> Reply:
    try:
        return ask(passage)
    except (Failure, Refusal) as error:
        return error


def _collect(passages: Sequence[Passage], replies: Iterator[Reply]) -> dict[Passage, Reply]:
    collected, failures = {}, 0
    for passage, reply in track("Linking", zip(passages, replies, strict=True), len(passages)):
        collected[passage] = reply
        failures = 0 if isinstance(reply, list) else failures + 1
        if failures >= FAILURES_IN_A_ROW:
            break
    return collected


def _from_service(passages: Sequence[Passage], linker: Linker, name: str) -> dict[Passage, Reply]:
    assert linker.service
    notify(
        f"Sending the text of {name} to {linker.host}, in {pluralize(len(passages), 'request')}."
    )
    client = Client(
        linker.service,
        linker.address,
        linker.all_parameters,
        find_cache_folder() / "replies",
        fresh=linker.fresh,
        rate=linker.requests_a_second,
        timeout=linker.timeout,
    )
    refusals = []

    def ask(passage: Passage) -> Reply:
        reply = _attempt(client, passage)
        if isinstance(reply, Refusal):
            refusals.append(reply)
            client.stopped.set()
        return reply

    pool = ThreadPoolExecutor(linker.workers)
    try:
        replies = _collect(passages, pool.map(ask, passages))
    finally:
        client.stopped.set()
        pool.shutdown(cancel_futures=True)
    if refusals:
        raise ServiceError(
            f"{linker.address}: {refusals[0]}\nThe replies so far are cached, "
            "so the same command goes on from here."
        )
    if client.cached:
        notify(
            f"{pluralize(client.cached, 'reply', 'replies')} came from the cache. "
            "--fresh asks again."
        )
    return replies


def _check_whole(jobs: Sequence[_Job], replies: dict[Passage, Reply], linker: Linker) -> None:
    failed = {
        job.document.iri: reply
        for job in jobs
        if isinstance(reply := replies.get(job.passage), Exception)
    }
    if not failed:
        return
    lines = [
        f"{linker.name} failed on {pluralize(len(failed), 'document')}, so nothing was written."
    ]
    lines += [f"  {iri}: {cause}" for iri, cause in failed.items()]
    if any(job.passage not in replies for job in jobs):
        lines.append(f"The run was stopped after {FAILURES_IN_A_ROW} failures in a row.")
    if linker.service:
        lines.append("The other replies are cached, so the same command asks only for the rest.")
    raise ServiceError("\n".join(lines))


def _predictions(
    source: Corpus, jobs: Sequence[_Job], replies: dict[Passage, Reply], linker: Linker
) -> Corpus:
    annotations = defaultdict(list)
    for document, shift, passage in jobs:
        reply = replies[passage]
        assert isinstance(reply, list)
        for begin, end, target, confidence, _, types in reply:
            wanted = passage.spans is None or (begin, end) in passage.spans
            if wanted and (
                confidence is None or linker.threshold is None or confidence >= linker.threshold
            ):
                annotations[document.iri].append(
                    Annotation(begin + shift, end + shift, target, (), confidence, None, types)
                )
    corpus = Corpus(linker.name, vocabulary=source.vocabulary, files=source.files)
    for d in source.documents:
        corpus.documents.append(
            Document(d.iri, d.text, annotations[d.iri], language=d.language, corpus=d.corpus)
        )
        corpus.documents[-1].merge_duplicates(corpus.vocabulary)
    settings = {
        "language": ",".join(sorted({job.passage.language for job in jobs})),
        "unit": "sentence" if linker.sentences else "document",
        "longest": linker.longest,
        "threshold": linker.threshold,
        "given-spans": linker.given_spans or None,
    }
    run = "_:linking"
    about = [
        (ns.TYPE, ns.expand_term("prov:Activity")),
        (ns.LABEL, format_literal(f"Linking by {linker.name}")),
    ]
    if linker.service:
        about.append((ns.expand_term("prov:atLocation"), format_literal(linker.address)))
    stated = [*settings.items(), *linker.all_parameters.items()]
    about += [
        (ns.expand_term("nifcat:setting"), format_literal(f"{k}={v}"))
        for k, v in stated
        if v is not None
    ]
    corpus.descriptions = {
        f"<{corpus.iri}>": ((ns.expand_term("prov:wasGeneratedBy"), run),),
        run: tuple(about),
    }
    return corpus
