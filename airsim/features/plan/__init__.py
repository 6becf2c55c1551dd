"""Finding good orders."""
