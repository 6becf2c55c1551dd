"""Checking a plan by flying it with no dice."""
