description: Sample orders for the kuban campaign
phase: 1
side: german
orders:
  bf1: {type: patrol, hex: Krymskaya, radius: 2}
  bf2: {type: escort, flight: stuka1}
  bf3: {type: escort, flight: heinkel}
  fw190: {type: intercept, hex: Krymskaya, radius: 4}
  stuka1: {type: strike, site: bridgehead, arrive: 3}
  stuka2: {type: strike, site: bridgehead, arrive: 3}
  heinkel: {type: strike, site: army, arrive: 4}
  ju88: {type: strike, site: bridgehead, arrive: 4}
  rama: {type: recon, hex: "1608", radius: 2, start: 4}
