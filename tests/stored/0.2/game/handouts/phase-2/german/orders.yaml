# Write each flight's order after its colon, for example: {type: patrol, hex: "0101", radius: 2}
# Several sorties go in a list: [{...}, {...}]. With [] a flight stays at home.
format: 1
game: Bridge
phase: 2
side: german
orders:
  escort:   # 2/2, Bf-109F2, west, reach 84 (14×6); unless you say otherwise: escort stuka
  stuka:   # 2/2, Ju-87B2, west, reach 48 (8×6); unless you say otherwise: strike span
