# Not for players: the seed gives away the dice.
format: 1
version: "0.2.0"
game: Club
seed: 5
languages: {german: en, soviet: en}
