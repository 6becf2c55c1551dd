"""Chance: seeded, taken from the table, or enumerated."""
