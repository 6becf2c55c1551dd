"""The two combat rule sets, doctrine, and the odds of a fight."""
