"""The index: facts about whole documents and about entities, for the rules that need them.

SPARQL cannot decode a title, fold accents, or walk through a text in linear time. So the index
states what those show, in the terms that `shapes/names.ttl` lists. What counts as a mistake is
still for the shapes to say.
"""
