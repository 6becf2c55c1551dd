"""Matplotlib figures. Importing any of these modules is slow, so reports do it only to draw."""
