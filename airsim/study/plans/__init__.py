"""A side's orders, written by search."""
