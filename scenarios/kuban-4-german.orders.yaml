description: Sample orders for the kuban campaign
phase: 4
side: german
# The fighters cover the panzers on their last march.
orders:
  bf1: {type: patrol, hex: Kievskoye, radius: 3, repeat: true}
  bf2: {type: patrol, hex: Kievskoye, radius: 3, repeat: true}
  fw190: {type: patrol, hex: Kievskoye, radius: 3, repeat: true}
  bf3: {type: patrol, hex: Kievskoye, radius: 3, repeat: true}
  heinkel: [{type: strike, site: army, arrive: 3, repeat: true}, {type: strike, site: railhead}]
  ju88: [{type: strike, site: army, arrive: 3, repeat: true}, {type: strike, site: railhead}]
  stuka1: [{type: strike, site: army, arrive: 3, repeat: true}, {type: strike, site: railhead}]
  stuka2: [{type: strike, site: army, arrive: 3, repeat: true}, {type: strike, site: railhead}]
  rama: {type: recon, hex: "1608", radius: 2, start: 5}
