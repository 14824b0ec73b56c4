"""Rows with one annotation each, as CSV, TSV and xlsx files and Python values hold them."""
