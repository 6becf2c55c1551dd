description: Sample orders for the kuban campaign
phase: 2
side: german
# The raid goes far north, away from where the enemy flew yesterday.
orders:
  bf1: {type: patrol, hex: Krymskaya, radius: 3, start: 3, repeat: true}
  bf2: {type: patrol, hex: Krymskaya, radius: 3, start: 3, repeat: true}
  fw190: {type: patrol, hex: Krymskaya, radius: 3, start: 3, repeat: true}
  bf3: {type: escort, flight: [heinkel, ju88, stuka1, stuka2], repeat: true}
  heinkel: [{type: strike, site: railhead, arrive: 4, repeat: true}, {type: strike, site: army}]
  ju88: [{type: strike, site: railhead, arrive: 4, repeat: true}, {type: strike, site: army}]
  stuka1: [{type: strike, site: railhead, arrive: 4, repeat: true}, {type: strike, site: army}]
  stuka2: [{type: strike, site: railhead, arrive: 4, repeat: true}, {type: strike, site: army}]
  rama: {type: recon, hex: "1608", radius: 2, start: 5}
