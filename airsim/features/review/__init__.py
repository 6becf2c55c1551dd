"""Telling luck from choices in a played game."""
