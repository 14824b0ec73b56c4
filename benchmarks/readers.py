"""Each reader on one generated set, beside the time that it takes only to parse the file."""

import csv
import json
from pathlib import Path
from xml.sax.saxutils import escape

import bioc
import pandas
import pyarrow.parquet
from bioc import brat, pubtator

import nifcat
from benchmarks.harness import GOLD, NIFCAT, SYSTEMS, call, heading, process, row
from tests.support.corpora import generate


def list_mentions(document):
    """One link for each span, and none inside another, which every format can hold."""
    end = 0
    for first, *_ in document.mentions().values():
        if first.begin >= end:
            end = first.end
            yield first.begin, end, document.anchor(first), first.link.partition("/wiki/")[2]


def cut_text(document):
    """The stretches of the text, each with its title if it is a mention."""
    position = 0
    for begin, end, words, title in list_mentions(document):
        yield document.text[position:begin], None
        yield words, title
        position = end
    yield document.text[position:], None


def make_rows(number, document):
    for n, (begin, end, words, title) in enumerate(list_mentions(document)):
        about = {"document": number, "text": None if n else document.text}
        yield about | {"begin": begin, "end": end, "mention": words, "link": title}


def make_quotes(number, document):
    quotes = [{"mention": words, "entity": title} for *_, words, title in list_mentions(document)]
    yield {"id": number, "text": document.text, "predictions": quotes}


def make_markup(number, document):
    marked = "".join(
        f"[{words}]({title})" if title else words for words, title in cut_text(document)
    )
    yield {"id": number, "text": document.text, "output": f"Here is the text: {marked}"}


def make_zelda(number, document):
    mentions = list(list_mentions(document))
    index, titles = [m[:2] for m in mentions], [m[3] for m in mentions]
    yield {"id": number, "text": document.text, "index": index, "wikipedia_titles": titles}


def make_blink(number, document):
    for begin, end, words, title in list_mentions(document):
        left, right = document.text[max(0, begin - 200) : begin], document.text[end : end + 200]
        context = {"context_left": left, "mention": words, "context_right": right}
        yield context | {"query_id": f"{number}:{begin}", "Wikipedia_title": title}


def make_kilt(number, document):
    for line in make_blink(number, document):
        marked = "{context_left}[START_ENT] {mention} [END_ENT]{context_right}".format(**line)
        yield {
            "id": line["query_id"],
            "input": marked,
            "output": [{"answer": line["Wikipedia_title"]}],
        }


def format_conll(number, document):
    yield f"-DOCSTART-\n\n# {number}\n"
    for words, title in cut_text(document):
        for n, token in enumerate(words.split()):
            tag = "I" if n else "B"
            yield f"{token}\t{tag}-1\t{tag}-{title}\n" if title else f"{token}\tO\tO\n"


def format_pubtator(number, document):
    yield f"{number}|t|{document.text}\n{number}|a|\n"
    for begin, end, words, _ in list_mentions(document):
        yield f"{number}\t{begin}\t{end}\t{words}\tDisease\tMESH:D{begin:06}\n"
    yield "\n"


def format_bioc(number, document):
    yield f"<document><id>{number}</id><passage><offset>0</offset>"
    yield f"<text>{escape(document.text)}</text>"
    for begin, end, words, _ in list_mentions(document):
        yield f'<annotation id="{begin}"><infon key="identifier">MESH:D{begin:06}</infon>'
        yield f'<location offset="{begin}" length="{end - begin}"/>'
        yield f"<text>{words}</text></annotation>"
    yield "</passage></document>"


def save_brat(folder, documents):
    folder.mkdir()
    for number, document in documents:
        lines = (
            f"T{n}\tThing {begin} {end}\t{words}\nN{n}\tReference T{n} Wikidata:Q{begin + 1}\t\n"
            for n, (begin, end, words, _) in enumerate(list_mentions(document))
        )
        (folder / f"{number}.ann").write_text("".join(lines), "utf-8")
        (folder / f"{number}.txt").write_text(document.text, "utf-8")
    return folder


def parse_lines(path):
    return [json.loads(line) for line in path.read_text("utf-8").split("\n") if line]


def split_cells(path):
    return list(csv.reader(path.read_text("utf-8").split("\n"), delimiter="\t"))


def save_files(size):
    """For each reader, a file and a function that only parses it."""
    documents = list(enumerate(generate(size, seed=2028)[0].documents))

    def save(name, format_document, start="", end=""):
        pieces = (piece for numbered in documents for piece in format_document(*numbered))
        Path(f"{size}-{name}").write_text(start + "".join(pieces) + end, "utf-8")
        return Path(f"{size}-{name}")

    def save_lines(make):
        def format_lines(*numbered):
            return (json.dumps(line, ensure_ascii=False) + "\n" for line in make(*numbered))

        return save(f"{make.__name__}.jsonl", format_lines), parse_lines

    rows, table = save_lines(make_rows), Path(f"{size}.parquet")
    pandas.DataFrame(parse_lines(rows[0])).to_parquet(table)
    return {
        "JSONL, a mention a line": rows,
        "Parquet": (table, lambda path: pyarrow.parquet.read_table(path).to_pylist()),
        "Mentions with no offsets": save_lines(make_quotes),
        "Markup, aligned with its text": save_lines(make_markup),
        "ZELDA's JSONL": save_lines(make_zelda),
        "ZELDA's CoNLL": (save("zelda.conll", format_conll), split_cells),
        "KILT": save_lines(make_kilt),
        "BLINK": save_lines(make_blink),
        "PubTator": (save("a.pubtator", format_pubtator), lambda p: pubtator.loads(p.read_text())),
        "BioC": (save("a.xml", format_bioc, "<collection>", "</collection>"), bioc.load),
        "brat": (save_brat(Path(f"{size}-brat"), documents), brat.listdir),
    }


def readers():
    small, large = save_files(10_000), save_files(100_000)
    heading("Reader", "Mentions", "`stats`", "`read`", "Growth", "Parsing only")
    for name, (path, parse) in large.items():
        before, after = (call(lambda p=p: nifcat.read(p)) for p in (small[name][0], path))
        growth = f"{after.seconds / before.seconds:.1f}×"
        parsing = call(lambda parse=parse, path=path: parse(path))
        row(
            name,
            f"{nifcat.read(path).size:,}",
            process(*NIFCAT, "stats", path),
            after,
            growth,
            parsing,
        )
    frames = [pandas.read_parquet(files["Parquet"][0]) for files in (small, large)]
    before, after = (call(lambda f=f: nifcat.from_rows("frame", f)) for f in frames)
    growth, parsing = after.seconds / before.seconds, call(lambda: frames[1].to_dict("records"))
    row("DataFrame", f"{len(frames[1]):,}", "", after, f"{growth:.1f}×", parsing)


def loop():
    scorer, system = nifcat.Scorer(GOLD), nifcat.read(SYSTEMS[-1])
    heading("TagME's answers in memory, on the paper's gold standard", "Each call")
    row("`evaluate` with the gold standard's path", call(lambda: nifcat.evaluate(GOLD, system)))
    row("A `Scorer`", call(lambda: scorer(system)))


SECTIONS = [readers, loop]
