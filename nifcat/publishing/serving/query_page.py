"""The page on which people ask a named query or their own. Its address holds the whole question."""

from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urlencode

from flask import Response, request
from werkzeug.exceptions import HTTPException

from nifcat.corpus.links import NIL, normalize_link
from nifcat.pages.links import Link
from nifcat.pages.rendering import render
from nifcat.publishing.browsing.pages import ROWS
from nifcat.publishing.serving.sandbox import CANNOT_RUN
from nifcat.publishing.serving.served_sets import ServedSets
from nifcat.publishing.serving.terms import show_iri
from nifcat.querying.answer_formats import format_answer, format_value
from nifcat.querying.mistakes import explain_failure, find_misspelt_categories
from nifcat.querying.named_query import named_queries, query_text, read_named_query
from nifcat.runtime.errors import NifcatError, SettingError
from nifcat.sparql.answers import Answer, Binding


class _Table(NamedTuple):
    """One page of an answer."""

    columns: list[str]
    rows: list[list[tuple[Link, ...]]]
    total: int
    number: int
    pages: int


@dataclass
class _Question:
    fields: dict[str, str]
    """The fields of the address that ask it."""
    text: str = ""
    caveats: list[str] = field(default_factory=list)

    def locate(self, **more: object) -> str:
        return f"/?{urlencode(self.fields | more)}"


class QueryPage:
    def __init__(self, served: ServedSets, fetch_answer: Callable[[str], Answer]) -> None:
        self._served = served
        self._fetch_answer = fetch_answer
        # Here a mention has one row, which leads to it. On the command line each link has one.
        self._named = named_queries() | {
            "mentions": read_named_query(Path(__file__).with_name("mentions.rq"))
        }

    def respond(self, endpoint: str) -> Response:
        question = self._read_question()
        table, problem, status = None, None, 200
        try:
            if question.fields:
                self._prepare(question)
                answer = self._fetch_answer(question.text).as_solutions()
                if request.values.get("download"):
                    return _offer_download(answer, question)
                table = self._tabulate(answer)
        except HTTPException as error:
            problem, status = _explain(error, question.text), error.code or 500
        except NifcatError as error:
            problem, status = f"{question.fields.get('name')} was not run: {error}", 400
        page = render(
            "query.html",
            endpoint=endpoint,
            sets=self._served.library.sets,
            vocabulary=self._served.vocabulary,
            named_queries=self._named,
            question=question,
            chosen_category=self._served.vocabulary.find(question.fields.get("category", "")),
            table=table,
            problem=problem,
        )
        return Response(page, status, mimetype="text/html")

    def _read_question(self) -> _Question:
        if name := request.values.get("name"):
            parameters = self._named[name].parameters if name in self._named else ()
            values = {p: request.values.get(p, "") for p in parameters if p != "gold"}
            return _Question({"name": name} | {p: v.strip() for p, v in values.items() if v})
        text = request.values.get("query", "")
        return _Question({"query": text} if text.strip() else {}, text)

    def _prepare(self, question: _Question) -> None:
        """Give the question its text and its caveats. The first set is the gold standard."""
        vocabulary, bind = self._served.vocabulary, dict(question.fields)
        if "name" not in bind:
            question.caveats = find_misspelt_categories(question.text, vocabulary)
            return
        named = self._named.get(bind.pop("name"))
        if named is None:
            raise SettingError("there is no such query. Choose one from the list.")
        if "gold" in named.parameters:
            bind["gold"] = self._served.records[0].name
            question.caveats = [f"The other sets are compared with {bind['gold']}."]
            question.caveats += self._served.list_caveats()
        question.text = query_text(named.text, bind, vocabulary)

    def _tabulate(self, answer: Answer) -> _Table:
        if answer.truth is not None:
            return _Table(["ask"], [[(Link(str(answer.truth).lower()),)]], 1, 1, 1)
        starts = range(0, len(answer.bindings) or 1, ROWS)
        number = min(max(1, request.values.get("page", 1, type=int)), len(starts))
        rows = [
            [self._show_value(binding, variable) for variable in answer.variables]
            for binding in answer.bindings[starts[number - 1] :][:ROWS]
        ]
        return _Table(answer.variables, rows, len(answer.bindings), number, len(starts))

    def _show_value(self, binding: Binding, variable: str) -> tuple[Link, ...]:
        """A text of nothing but links, as GROUP_CONCAT makes it, is shown as their entities."""
        term, served = binding.get(variable, {"type": "", "value": ""}), self._served
        words = term["value"].split(" ")
        are_links = all(word in served.entities or _is_nil_link(word) for word in words)
        if term["type"] != "uri" and not are_links:
            return (Link(format_value(binding, variable)),)
        set_name = binding.get("name", {}).get("value")
        return tuple(show_iri(served, iri, set_name) for iri in sorted(words))


def _is_nil_link(word: str) -> bool:
    return word.startswith("http") and normalize_link(word) == NIL


def _explain(error: HTTPException, query: str) -> str:
    cause = (error.description or "").removeprefix(CANNOT_RUN)
    if cause == error.description:
        return cause
    explanation = explain_failure(cause, query)
    return explanation[0].upper() + explanation[1:]


def _offer_download(answer: Answer, question: _Question) -> Response:
    response = Response(format_answer(answer, "csv"), mimetype="text/csv")
    name = question.fields.get("name", "answer")
    response.headers.set("Content-Disposition", "attachment", filename=f"{name}.csv")
    return response
