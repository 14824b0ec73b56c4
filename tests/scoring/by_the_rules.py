"""The rules of docs/benchmarks.md in plain Python, as an oracle for the queries."""

from collections import Counter

from nifcat.corpus.links import NIL_LINK
from nifcat.corpus.words import widen_span


def count_by_the_rules(gold, system):
    """The gold, predicted and correct counts of EndToEnd, for documents with equal IRIs."""
    answered = {document.iri: document for document in system.documents}
    total = Counter()
    for document in gold.documents:
        protocol = gold.vocabulary.protocols[document.protocol]
        own = answered.get(document.iri)
        total += Judge(document, own.annotations if own else [], protocol).count()
        total.update(miss=document.unplaced, wrong=own.unplaced if own else 0)
    return total["hit"] + total["miss"], total["hit"] + total["wrong"], total["hit"]


def group_by_span(annotations):
    spans = {}
    for annotation in annotations:
        spans.setdefault((annotation.begin, annotation.end), []).append(annotation)
    return spans


class Judge:
    def __init__(self, document, answers, protocol):
        self.labels = document.annotations
        self.ignores_nil = protocol.ignores_nil
        self.answers = {}
        for span, links in group_by_span(answers).items():
            best = min(answer.rank for answer in links)
            place = widen_span(document.text, *span) if protocol.widens_spans else span
            self.answers[place] = {answer.link for answer in links if answer.rank == best}

    def count(self):
        total = Counter()
        for mention in group_by_span(a for a in self.labels if not a.part_of).values():
            found = self.judge(mention)
            is_correct = found["hit"] and not found["miss"] and not found["wrong"]
            total.update(hit=bool(is_correct), miss=bool(found["miss"]), wrong=found["wrong"])
        stray = self.answers.keys() - group_by_span(self.labels).keys()
        total.update(wrong=sum(self.is_counted(self.answers[span]) for span in stray))
        return total

    def judge(self, choice):
        parts = self.list_parts(choice)
        if not self.has_own_link(choice) and any(map(self.is_touched, parts)):
            judged = (part for part in parts if self.is_touched(part) or not self.get_answer(part))
            return sum(map(self.judge, judged), Counter())
        answer, required = self.get_answer(choice), self.is_required(choice)
        if self.has_own_link(choice):
            hit = required and self.is_counted(answer)
            return Counter(hit=int(hit), miss=int(required and not hit))
        if not answer and not choice[0].part_of and not all(map(self.is_ignored, choice)):
            required = required or self.has_required_part(choice)
        return Counter(miss=int(required), wrong=int(self.is_counted(answer)))

    def list_parts(self, choice):
        parts = (a for a in self.labels if a.part_of and a.part_of[0] is choice[0])
        return list(group_by_span(parts).values())

    def get_answer(self, choice):
        return self.answers.get((choice[0].begin, choice[0].end), set())

    def has_own_link(self, choice):
        answer = self.get_answer(choice)
        return bool(answer) and answer <= {label.link for label in choice}

    def is_touched(self, part):
        return bool(self.get_answer(part)) or any(map(self.is_touched, self.list_parts(part)))

    def is_counted(self, answer):
        return bool(answer - {NIL_LINK} if self.ignores_nil else answer)

    def is_ignored(self, label):
        return self.ignores_nil and label.link == NIL_LINK

    def is_required(self, choice):
        return any(not (label.optional or self.is_ignored(label)) for label in choice)

    def has_required_part(self, choice):
        parts = self.list_parts(choice)
        return any(self.is_required(part) or self.has_required_part(part) for part in parts)
