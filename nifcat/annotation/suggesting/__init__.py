"""Suggesting categories in any language, with a frozen encoder under a small linear model."""
