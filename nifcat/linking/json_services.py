"""The services that answer in JSON."""

import json
from collections.abc import Mapping
from dataclasses import replace
from typing import Any
from xml.etree.ElementTree import Element, SubElement, tostring

from nifcat.corpus.links import NIL_LINK, make_article_link, parse_link, parse_yago_name
from nifcat.linking.service import Failure, Found, Passage, Refusal, Service

_JSON = {"Accept": "application/json"}


def _units(text: str) -> int:
    return len(text.encode("utf-16-le")) // 2


def _number(value: Any) -> float | None:
    return None if value is None else float(value)


def _form(passage: Passage, parameters: Mapping[str, str], **fields: str) -> dict[str, Any]:
    return {"data": {**fields, **parameters, "text": passage.text}, "headers": _JSON}


def _ask_spotlight(passage: Passage, parameters: Mapping[str, str]) -> dict[str, Any]:
    if passage.spans is None:
        return _form(passage, parameters)
    spotted = Element("annotation", text=passage.text)
    for begin, end in passage.spans:
        SubElement(
            spotted,
            "surfaceForm",
            name=passage.text[begin:end],
            offset=str(_units(passage.text[:begin])),
        )
    return _form(
        passage._replace(text=tostring(spotted, "unicode")), parameters, spotter="SpotXmlParser"
    )


def _read_spotlight(body: bytes, _: Passage) -> list[Found]:
    reply = json.loads(body)
    if "Resources" not in reply and "@text" not in reply:
        raise Failure(f"its reply is not an annotation: {reply}")
    found = []
    for resource in reply.get("Resources", ()):
        begin, words = int(resource["@offset"]), str(resource["@surfaceForm"])
        score = _number(resource.get("@similarityScore"))
        found.append(
            Found(begin, begin + _units(words), parse_link(resource["@URI"]), score, words)
        )
    return found


def _read_tagme(body: bytes, passage: Passage) -> list[Found]:
    return [
        Found(
            int(a["start"]),
            int(a["end"]),
            make_article_link(a["title"], passage.language),
            _number(a.get("rho")),
            a.get("spot"),
        )
        for a in json.loads(body)["annotations"]
        if a.get("title")
    ]


def _read_babelfy(body: bytes, _: Passage) -> list[Found]:
    reply = json.loads(body)
    if isinstance(reply, dict):
        message = str(reply["message"])
        raise (Refusal if "key" in message.lower() or "limit" in message.lower() else Failure)(
            message
        )
    return [
        Found(
            int(a["charFragment"]["start"]),
            int(a["charFragment"]["end"]) + 1,
            parse_link(a["DBpediaURL"]),
            _number(a.get("score")),
        )
        for a in reply
        if a.get("DBpediaURL")
    ]


def _read_aida(body: bytes, passage: Passage) -> list[Found]:
    found = []
    for mention in json.loads(body)["mentions"]:
        # With no best entity, AIDA has found a name but no answer.
        if best := mention.get("bestEntity"):
            name, begin = best["kbIdentifier"], int(mention["offset"])
            link = (
                NIL_LINK
                if name.endswith(("--NME--", "--OOKBE--"))
                else parse_yago_name(name, passage.language)
            )
            score = _number(best.get("disambiguationScore"))
            found.append(
                Found(begin, begin + int(mention["length"]), link, score, mention.get("name"))
            )
    return found


_TAGME = Service(
    request=lambda passage, parameters: _form(passage, parameters, lang=passage.language),
    read=_read_tagme,
    url="https://tagme.d4science.org/tagme/tag",
    key=("gcube-token", "NIFCAT_TAGME_KEY"),
)
_BABELFY = Service(
    request=lambda passage, parameters: _form(passage, parameters, lang=passage.language.upper()),
    read=_read_babelfy,
    url="https://babelfy.io/v1/disambiguate",
    parameters={"annType": "ALL"},
    key=("key", "NIFCAT_BABELFY_KEY"),
    longest=3500,
)
SERVICES = {
    "spotlight": Service(
        request=_ask_spotlight,
        read=_read_spotlight,
        url="https://api.dbpedia-spotlight.org/{language}/annotate",
        parameters={"confidence": "0.5", "support": "0"},
        takes_spans=True,
    ),
    "tagme": _TAGME,
    "wat": replace(_TAGME, url="https://wat.d4science.org/wat/tag/tag"),
    "babelfy": _BABELFY,
    "babelfy-relaxed": _BABELFY,
    "babelfy-strict": replace(_BABELFY, parameters={"annType": "NAMED_ENTITIES"}),
    "aida": Service(request=_form, read=_read_aida),
}
