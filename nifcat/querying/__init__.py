"""Running SPARQL over sets, and the queries that ship with nifcat."""
