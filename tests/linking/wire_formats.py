"""Each service's side of its protocol. `links(text)` gives (begin, end, title) in code points."""

import json
import re
from urllib.parse import parse_qs, quote

import rdflib

from nifcat.rdf.namespaces import PREFIXES
from tests.support.basics import HEADER, context, mention

NIF = rdflib.Namespace(PREFIXES["nif"])
DBPEDIA = PREFIXES["dbr"]


def form(request):
    return {name: values[0] for name, values in parse_qs(request.body.decode()).items()}


def in_java(text, links):
    def units(end):
        return len(text[:end].encode("utf-16-le")) // 2

    return [(units(begin), units(end), text[begin:end], title) for begin, end, title in links(text)]


def spotlight(request, links):
    text = form(request)["text"]
    found = [
        {
            "@URI": DBPEDIA + quote(title),
            "@offset": str(b),
            "@surfaceForm": words,
            "@similarityScore": "0.9",
        }
        for b, _, words, title in in_java(text, links)
    ]
    return json.dumps({"@text": text} | ({"Resources": found} if found else {}))


def tagme(request, links):
    found = [
        {"start": b, "end": e, "spot": words, "rho": 0.3, "title": title.replace("_", " ")}
        for b, e, words, title in in_java(form(request)["text"], links)
    ]
    return json.dumps({"annotations": [*found, {"start": 0, "end": 1, "rho": 0}]})


def babelfy(request, links):
    found = [
        {
            "charFragment": {"start": b, "end": e - 1},
            "DBpediaURL": DBPEDIA + quote(title),
            "score": 1,
        }
        for b, e, _, title in in_java(form(request)["text"], links)
    ]
    return json.dumps([*found, {"charFragment": {"start": 0, "end": 0}, "DBpediaURL": ""}])


def aida(request, links):
    def yago(title):
        return "YAGO:" + re.sub(r"[^\w]|[^\0-~]", lambda c: f"\\u{ord(c[0]):04x}", title)

    found = [
        {"offset": b, "length": e - b, "name": words, "bestEntity": {"kbIdentifier": yago(title)}}
        for b, e, words, title in in_java(form(request)["text"], links)
    ]
    return json.dumps({"mentions": [*found, {"offset": 0, "length": 1}]})


def in_nif(text, links, encode):
    mentions = (
        mention(b, e, text[b:e], f"<{DBPEDIA}{encode(title)}>") for b, e, title in links(text)
    )
    return HEADER + context(text) + "".join(mentions)


def freme(request, links):
    return in_nif(request.body.decode(), links, lambda title: quote(quote(title)))


def nif(request, links):
    (text,) = rdflib.Graph().parse(data=request.body, format="turtle").objects(None, NIF.isString)
    return in_nif(str(text), links, quote)


SERVERS = {
    "spotlight": spotlight,
    "tagme": tagme,
    "wat": tagme,
    "aida": aida,
    "freme": freme,
    "nif": nif,
    "babelfy": babelfy,
    "babelfy-strict": babelfy,
    "babelfy-relaxed": babelfy,
}
