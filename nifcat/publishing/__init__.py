"""Publishing sets as a static site, or as named graphs in a triplestore."""
