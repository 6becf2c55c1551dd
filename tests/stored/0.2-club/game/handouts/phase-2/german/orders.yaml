# Write each flight's order after its colon, for example: {type: patrol, hex: "0101", radius: 2}
# Several sorties go in a list: [{...}, {...}]. With [] a flight stays at home.
format: 1
game: Club
phase: 2
side: german
orders:
  bf:   # 0/2, Bf-109F2, west, reach 84 (14×6)
  ju-1:   # 2/2, Ju-87B2, west, reach 48 (8×6)
  ju-2:   # 2/2, Ju-87B2, west, reach 48 (8×6)
  ju-3:   # 2/2, Ju-87B2, west, reach 48 (8×6)
