"""Each service's side of its protocol. `links(text)` gives (begin, end, title) in code points."""

import json
import re
from itertools import count
from urllib.parse import parse_qs, quote, quote_plus, urlsplit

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
    return in_tagme_json(form(request)["text"], links)


def wat(request, links):
    return in_tagme_json(parse_qs(urlsplit(request.path).query)["text"][0], links)


def in_tagme_json(text, links):
    found = [
        {"start": b, "end": e, "spot": words, "rho": 0.3, "title": title.replace("_", " ")}
        for b, e, words, title in in_java(text, links)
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


def chat(request, links):
    text = json.loads(request.body)["messages"][0]["content"].rpartition("The text:")[2].strip()
    for begin, end, title in reversed(links(text)):
        text = f"{text[:begin]}[[{title}|{text[begin:end]}]]{text[end:]}"
    return in_completion(f"Here is the text:\n\n{text}")


def in_completion(content, finish_reason="stop"):
    message = {"role": "assistant", "content": content}
    return json.dumps({"choices": [{"message": message, "finish_reason": finish_reason}]})


SERVERS = {
    "spotlight": spotlight,
    "tagme": tagme,
    "wat": wat,
    "chat": chat,
    "aida": aida,
    "freme": freme,
    "nif": nif,
    "babelfy": babelfy,
    "babelfy-strict": babelfy,
    "babelfy-relaxed": babelfy,
}


def imitate(name, links):
    """What `http_server` needs to answer as the service does, and to refuse what it refuses."""
    numbers = count(1)

    def answer(request):
        if request.command != ("GET" if name == "wat" else "POST"):
            return 405, "Method Not Allowed"
        if len(request.requestline) > 8192:
            return 414, "URI Too Long"
        if name == "aida" and not re.search(r"\*/\*|text/plain", request.headers["Accept"]):
            return 406, "Not Acceptable"
        if name.startswith("babelfy") and len(quote_plus(form(request)["text"])) > 3500:
            return 200, json.dumps({"message": "The text is too long."})
        if name == "chat" and request.path != "/chat/completions":
            return 404, "Not Found"
        if name == "nif" and next(numbers) == 1:
            return 200, request.body  # The handshake of gerbil_connect.
        return 200, SERVERS[name](request, links)

    return answer
