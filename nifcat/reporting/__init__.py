"""One page, and figures, that explain an evaluation."""
