side: german
orders:
  bf: {type: patrol, hex: F4, radius: 2}
  ju-3: {type: strike, site: camp}
