"""Finding the place of mentions that come without offsets, as those of language models do."""
