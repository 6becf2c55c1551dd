# Not for players: the seed gives away the dice.
format: 1
version: "0.2.0"
game: Bridge
seed: 1
languages: {german: en, soviet: en}
computer: [german]
budget: 200
