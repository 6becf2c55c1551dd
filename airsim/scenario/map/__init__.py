"""The `map` section of a scenario, and the files that it names."""
