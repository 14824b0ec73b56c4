"""The data that nifcat hands out: the bundled example, and the paper's corpora."""
