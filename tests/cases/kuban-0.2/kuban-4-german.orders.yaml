description: Sample orders for the kuban campaign
phase: 4
side: german
orders:
  bf1: {type: patrol, hex: "0805", radius: 2}
  bf2: {type: escort, flight: stuka1}
  bf3: {type: escort, flight: heinkel}
  fw190: {type: intercept, hex: Kievskoye, radius: 4}
  stuka1: {type: strike, site: army, arrive: 4}
  stuka2: {type: strike, site: bridgehead, arrive: 5}
  heinkel: {type: strike, site: army, arrive: 4}
  ju88: {type: strike, site: bridgehead, arrive: 5}
  rama: {type: recon, hex: "1608", radius: 2, start: 4}
