"""RDF terms, namespaces and Turtle, below any knowledge of corpora."""
