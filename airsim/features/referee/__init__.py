"""A game in which people make the choices in fights, and may roll the dice."""
