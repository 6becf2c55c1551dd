"""Warnings about plans that are valid but cannot work."""
