"""Scores and statistics as tables, JSON, CSV and RDF."""
