"""The usual measure, which judges the span and the entity together."""

from nifcat.scoring.measure import Measure


class Link(Measure):
    name = "link"
    description = "its span and its entity are those of a gold label"
