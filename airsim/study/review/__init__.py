"""Luck and choices in a played game, valued by playing on from its positions."""
