format: 1
version: "0.2.0"
game: Club
phase: 1
side: german
orders: {bf: [{type: patrol, hex: F4, radius: 2}], ju-3: [{type: strike, site: camp}]}
