"""A folder for each thing that airsim does. Its `command.py` is the place to start reading."""
