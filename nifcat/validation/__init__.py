"""Checking sets against the SHACL shapes, and fixing what has one right answer."""
