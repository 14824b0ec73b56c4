"""Looking entities up in Wikipedia and Wikidata. Only `nifcat resolve` does this."""
