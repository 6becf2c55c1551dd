"""A campaign between two players, with secret orders."""
