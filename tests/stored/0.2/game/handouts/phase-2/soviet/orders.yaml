# Write each flight's order after its colon, for example: {type: patrol, hex: "0101", radius: 2}
# Several sorties go in a list: [{...}, {...}]. With [] a flight stays at home.
format: 1
game: Bridge
phase: 2
side: soviet
orders:
  first:   # 2/2, LaGG-3, east, reach 72 (12×6); unless you say otherwise: patrol within 2 of Bridge, patrol within 2 of Bridge
  second:   # 2/2, LaGG-3, east, reach 72 (12×6); unless you say otherwise: patrol within 2 of Bridge
  third:   # 1/2, La-5FN, east, reach 84 (14×6); unless you say otherwise: patrol within 2 of Bridge
