"""TagME, and its successor WAT, which gives the same replies to a GET."""

import json
from collections.abc import Mapping
from dataclasses import replace

from nifcat.corpus.links import make_article_link
from nifcat.linking.service import (
    FoundLink,
    Key,
    Passage,
    Request,
    Service,
    make_form_request,
    read_confidence,
)


def make_request(passage: Passage, parameters: Mapping[str, str]) -> Request:
    return make_form_request(passage, parameters, lang=passage.language)


def make_wat_request(passage: Passage, parameters: Mapping[str, str]) -> Request:
    query = {"lang": passage.language, **parameters, "text": passage.text}
    return {"params": query, "headers": {"Accept": "application/json"}}


def read_reply(body: bytes, passage: Passage) -> list[FoundLink]:
    return [
        FoundLink(
            begin=int(annotation["start"]),
            end=int(annotation["end"]),
            link=make_article_link(annotation["title"], passage.language),
            confidence=read_confidence(annotation.get("rho")),
            anchor=annotation.get("spot"),
        )
        for annotation in json.loads(body)["annotations"]
        if annotation.get("title")
    ]


_TAGME = Service(
    name="tagme",
    make_request=make_request,
    read_reply=read_reply,
    url="https://tagme.d4science.org/tagme/tag",
    key=Key(variable="NIFCAT_TAGME_KEY", form_field="gcube-token"),
)
_WAT = replace(
    _TAGME,
    name="wat",
    make_request=make_wat_request,
    url="https://wat.d4science.org/wat/tag/tag",
    # Web servers commonly refuse a request whose first line is over 8 KB.
    longest_escaped=7000,
)
SERVICES = [_TAGME, _WAT]
