description: Sample orders for the kuban campaign
phase: 2
side: german
orders:
  bf1: {type: patrol, hex: "0606", radius: 2}
  bf2: {type: escort, flight: stuka1}
  bf3: {type: escort, flight: stuka2}
  fw190: {type: intercept, hex: Krymskaya, radius: 4}
  stuka1: {type: strike, site: bridgehead, arrive: 4}
  stuka2: {type: strike, site: bridgehead, arrive: 4}
  heinkel: {type: strike, site: bridgehead, arrive: 5}
  ju88: {type: strike, site: army, arrive: 6}
  rama: {type: recon, hex: "1608", radius: 2, start: 4}
