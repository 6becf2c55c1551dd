description: Sample orders for the kuban campaign
phase: 4
side: soviet
orders:
  yak1: {type: patrol, hex: Myskhako, radius: 2}
  yak2: {type: escort, flight: il1}
  cobra1: {type: escort, flight: il2}
  cobra2: {type: intercept, hex: Abinskaya, radius: 4}
  la5: {type: escort, flight: pe2}
  il1: {type: strike, site: panzers, start: 2}
  il2: {type: strike, site: panzers}
  pe2: {type: strike, site: dump}
  po2: {type: recon, hex: "0806", radius: 2}
