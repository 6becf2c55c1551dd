description: Sample orders for the kuban campaign
phase: 3
side: german
orders:
  bf1: {type: intercept, hex: Krymskaya, radius: 4}
  bf2: []
  bf3: {type: escort, flight: ju88}
  fw190: {type: intercept, hex: anapa, radius: 4}
  stuka1: []
  stuka2: []
  heinkel: []
  ju88: {type: strike, site: army}
  rama: {type: recon, hex: "1608", radius: 2, start: 4}
