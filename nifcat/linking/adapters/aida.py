"""AIDA, which has no public host."""

import json
from collections.abc import Mapping

from nifcat.corpus.links import NIL_LINK, parse_yago_name
from nifcat.linking.service import (
    FoundLink,
    Passage,
    Request,
    Service,
    make_form_request,
    read_confidence,
)

_NIL_NAMES = ("--NME--", "--OOKBE--")
"""The names by which AIDA says that the entity is not in its knowledge base."""


def make_request(passage: Passage, parameters: Mapping[str, str]) -> Request:
    # AIDA calls its JSON text/plain, and answers 406 to a request that accepts only JSON.
    return {**make_form_request(passage, parameters), "headers": {"Accept": "*/*"}}


def read_reply(body: bytes, passage: Passage) -> list[FoundLink]:
    found = []
    for mention in json.loads(body)["mentions"]:
        entity = mention.get("bestEntity")
        if not entity:
            continue  # AIDA has found a name, but gives no answer for it.
        name, begin = entity["kbIdentifier"], int(mention["offset"])
        link = NIL_LINK if name.endswith(_NIL_NAMES) else parse_yago_name(name, passage.language)
        found.append(
            FoundLink(
                begin=begin,
                end=begin + int(mention["length"]),
                link=link,
                confidence=read_confidence(entity.get("disambiguationScore")),
                anchor=mention.get("name"),
            )
        )
    return found


SERVICES = [Service(name="aida", make_request=make_request, read_reply=read_reply)]
