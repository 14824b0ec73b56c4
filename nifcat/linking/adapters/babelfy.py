"""Babelfy. The strict variant links only named entities, and the relaxed one concepts too."""

import json
from collections.abc import Mapping
from dataclasses import replace

from nifcat.corpus.links import parse_link
from nifcat.linking.service import (
    FoundLink,
    Key,
    Passage,
    PassageError,
    RefusalError,
    Request,
    Service,
    make_form_request,
    read_confidence,
)


def make_request(passage: Passage, parameters: Mapping[str, str]) -> Request:
    return make_form_request(passage, parameters, lang=passage.language.upper())


def read_reply(body: bytes, _passage: Passage) -> list[FoundLink]:
    reply = json.loads(body)
    # Babelfy reports an error with HTTP 200, as an object in place of the list.
    if isinstance(reply, dict):
        message = str(reply["message"])
        if "key" in message.lower() or "limit" in message.lower():
            raise RefusalError(message)
        raise PassageError(message)
    return [
        FoundLink(
            begin=int(annotation["charFragment"]["start"]),
            end=int(annotation["charFragment"]["end"]) + 1,  # Babelfy gives the last character.
            link=parse_link(annotation["DBpediaURL"]),
            confidence=read_confidence(annotation.get("score")),
        )
        for annotation in reply
        if annotation.get("DBpediaURL")
    ]


_BABELFY = Service(
    name="babelfy",
    make_request=make_request,
    read_reply=read_reply,
    url="https://babelfy.io/v1/disambiguate",
    parameters={"annType": "ALL"},
    key=Key(variable="NIFCAT_BABELFY_KEY", form_field="key"),
    # Its limit of 3,500 seems to count escaped text, so GERBIL sends 1,100 characters at most.
    longest=1100,
    longest_escaped=3500,
)
SERVICES = [
    _BABELFY,
    replace(_BABELFY, name="babelfy-relaxed"),
    replace(_BABELFY, name="babelfy-strict", parameters={"annType": "NAMED_ENTITIES"}),
]
