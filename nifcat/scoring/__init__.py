"""Counting through SPARQL, and the scores that follow from the counts."""
