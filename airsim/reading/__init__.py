"""From bytes to a tree whose values know their lines. It knows nothing of the game."""
