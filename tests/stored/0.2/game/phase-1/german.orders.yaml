format: 1
version: "0.2.0"
game: Bridge
phase: 1
side: german
orders: {}
