description: Sample orders for the kuban campaign
phase: 2
side: soviet
orders:
  yak1: {type: patrol, hex: Myskhako, radius: 2}
  yak2: {type: intercept, hex: Myskhako, radius: 4}
  cobra1: {type: escort, flight: il2}
  cobra2: {type: intercept, hex: Abinskaya, radius: 4}
  la5: {type: escort, flight: pe2}
  il1: {type: strike, site: jaegers, start: 2}
  il2: {type: strike, site: panzers}
  pe2: {type: strike, site: panzers, start: 2}
  po2: {type: recon, hex: "0806", radius: 2, start: 4}
