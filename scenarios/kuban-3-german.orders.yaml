description: Sample orders for the kuban campaign
phase: 3
side: german
# Nobody flies until the fog lifts, and the raid is over before the storm.
orders:
  bf1: {type: patrol, hex: Myskhako, radius: 3, start: 3, repeat: true}
  bf2: {type: patrol, hex: Myskhako, radius: 3, start: 3, repeat: true}
  fw190: {type: patrol, hex: Myskhako, radius: 3, start: 3, repeat: true}
  bf3: {type: patrol, hex: Myskhako, radius: 3, start: 3, repeat: true}
  heinkel: [{type: strike, site: bridgehead, arrive: 5, repeat: true}, {type: strike, site: army}]
  ju88: [{type: strike, site: bridgehead, arrive: 5, repeat: true}, {type: strike, site: army}]
  stuka1: [{type: strike, site: bridgehead, arrive: 5, repeat: true}, {type: strike, site: army}]
  stuka2: [{type: strike, site: bridgehead, arrive: 5, repeat: true}, {type: strike, site: army}]
  rama: {type: recon, hex: "1608", radius: 2, start: 5}
