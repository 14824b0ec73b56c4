"""NIF, in every RDF syntax."""
