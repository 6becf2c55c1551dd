side: soviet
orders:
  як: {type: recon, hex: F5, radius: 9}
  il: {type: strike, site: depot, start: 2}
