"""Choosing the entities of mentions that are given."""

from nifcat.scoring.measure import Measure
from nifcat.scoring.sides import Sides


class Disambiguation(Measure):
    name = "disambiguation"
    counts_strays = False
    description = "it is right as a link, and predictions off the gold spans are left out"

    def arrange(self, sides: Sides) -> None:
        given = set(map(sides.gold.find_place, sides.gold.annotations))
        for system in sides.systems:
            system.annotations = [a for a in system.annotations if system.find_place(a) in given]
