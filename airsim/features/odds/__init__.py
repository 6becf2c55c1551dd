"""The odds of one fight, and of every duel."""
