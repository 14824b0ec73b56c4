"""Choosing the entities of mentions that are given."""

from nifcat.corpus.links import NIL
from nifcat.scoring.measure import Measure
from nifcat.scoring.sides import Sides


class Disambiguation(Measure):
    name = "disambiguation"
    description = "it is right as a link, and predictions off the gold spans are left out"

    def arrange(self, sides: Sides) -> None:
        gold = sides.gold
        ignored = NIL if sides.protocol.ignores_nil else None
        given = {gold.find_place(a) for a in gold.annotations if gold.entities[a.link] != ignored}
        for system in sides.systems:
            system.annotations = [a for a in system.annotations if system.find_place(a) in given]
