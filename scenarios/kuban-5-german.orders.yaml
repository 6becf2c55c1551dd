description: Sample orders for the kuban campaign
phase: 5
side: german
# All that is left goes for the bridgehead.
orders:
  bf1: {type: patrol, hex: Myskhako, radius: 3, start: 2, repeat: true}
  bf2: {type: patrol, hex: Myskhako, radius: 3, start: 2, repeat: true}
  fw190: {type: patrol, hex: Myskhako, radius: 3, start: 2, repeat: true}
  bf3: {type: patrol, hex: Myskhako, radius: 3, start: 2, repeat: true}
  heinkel: [{type: strike, site: bridgehead, arrive: 3, repeat: true}, {type: strike, site: army}]
  ju88: [{type: strike, site: bridgehead, arrive: 3, repeat: true}, {type: strike, site: army}]
  stuka1: [{type: strike, site: bridgehead, arrive: 3, repeat: true}, {type: strike, site: army}]
  stuka2: [{type: strike, site: bridgehead, arrive: 3, repeat: true}, {type: strike, site: army}]
  rama: {type: recon, hex: "1608", radius: 2, start: 5}
