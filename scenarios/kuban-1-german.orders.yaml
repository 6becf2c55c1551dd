description: Sample orders for the kuban campaign
phase: 1
side: german
# The fighters hold the middle of the front, and the raid goes in under their cover.
orders:
  bf1: {type: patrol, hex: Krymskaya, radius: 3, start: 2, repeat: true}
  bf2: {type: patrol, hex: Krymskaya, radius: 3, start: 2, repeat: true}
  fw190: {type: patrol, hex: Krymskaya, radius: 3, start: 2, repeat: true}
  bf3: {type: patrol, hex: Krymskaya, radius: 3, start: 2, repeat: true}
  heinkel: [{type: strike, site: army, arrive: 3, repeat: true}, {type: strike, site: bridgehead}]
  ju88: [{type: strike, site: army, arrive: 3, repeat: true}, {type: strike, site: bridgehead}]
  stuka1: [{type: strike, site: army, arrive: 3, repeat: true}, {type: strike, site: bridgehead}]
  stuka2: [{type: strike, site: army, arrive: 3, repeat: true}, {type: strike, site: bridgehead}]
  rama: {type: recon, hex: "1608", radius: 2, start: 5}
