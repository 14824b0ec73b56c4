"""Giving corpora their categories: by suggestion, and by merging what people made."""
