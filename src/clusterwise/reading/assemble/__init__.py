"""Applying a recipe, and asking about a result that cannot be right."""
