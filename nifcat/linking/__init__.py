"""Running linking services, or Python functions, over a corpus."""
