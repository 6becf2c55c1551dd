format: 1
version: "0.2.0"
game: Club
phase: 2
side: soviet
orders:
  як: [{type: recon, hex: F5, radius: 9}]
  il: [{type: strike, site: depot, start: 2}]
