description: Sample orders for the kuban campaign
phase: 1
side: soviet
orders:
  yak1: {type: patrol, hex: Myskhako, radius: 2}
  yak2: {type: escort, flight: il1}
  cobra1: {type: patrol, hex: Abinskaya, radius: 2}
  cobra2: {type: intercept, hex: Abinskaya, radius: 4}
  la5: {type: escort, flight: pe2}
  il1: {type: strike, site: jaegers, arrive: 3}
  il2: {type: strike, site: jaegers, arrive: 3}
  pe2: {type: strike, site: jaegers, arrive: 3}
  po2: {type: recon, hex: "0806", radius: 2, start: 4}
