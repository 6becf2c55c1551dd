"""Choosing among the plans that a study file lists."""
