format: 1
game: Bridge
phase: 2
side: soviet
orders:
  first: {type: recon, hex: "0505"}
