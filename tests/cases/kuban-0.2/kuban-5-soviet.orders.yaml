description: Sample orders for the kuban campaign
phase: 5
side: soviet
orders:
  yak1: {type: patrol, hex: Myskhako, radius: 2}
  yak2: {type: escort, flight: il1}
  cobra1: {type: patrol, hex: Krymskaya, radius: 2, arrive: 3}
  cobra2: {type: patrol, hex: Krymskaya, radius: 2, arrive: 4}
  la5: {type: escort, flight: pe2}
  il1: {type: strike, site: jaegers, arrive: 4}
  il2: {type: strike, site: jaegers, arrive: 4}
  pe2: {type: strike, site: jaegers, arrive: 4}
  po2: {type: recon, hex: "0806", radius: 2, start: 4}
