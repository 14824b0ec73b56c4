"""A read-only SPARQL endpoint with browsable Linked Data."""
