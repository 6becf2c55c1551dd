description: Sample orders for the kuban campaign
phase: 3
side: soviet
orders:
  yak1: {type: intercept, hex: Myskhako, radius: 4}
  yak2: []
  cobra1: {type: intercept, hex: Abinskaya, radius: 4}
  cobra2: []
  la5: {type: escort, flight: il2}
  il1: []
  il2: {type: strike, site: jaegers}
  pe2: []
  po2: {type: recon, hex: "0806", radius: 2, start: 4}
