"""Running SPARQL, on the embedded store or on an endpoint."""
