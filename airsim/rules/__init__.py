"""The board, the cards, the dice and the two sets of combat rules. They know nothing of files."""
