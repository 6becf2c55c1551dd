# Write each flight's order after its colon, for example: {type: patrol, hex: "0101", radius: 2}
# Several sorties go in a list: [{...}, {...}]. With [] a flight stays at home.
format: 1
game: Club
phase: 2
side: soviet
orders:
  il:   # 2/2, Il-2, east, reach 48 (8×6)
  як:   # 2/2, LaGG-3, east, reach 72 (12×6)
