description: Sample orders for the kuban campaign
phase: 3
side: soviet
# Nobody flies until the fog lifts. Then all go in together.
orders:
  cobra1: {type: patrol, hex: Krymskaya, radius: 3, start: 3, repeat: true}
  la5: {type: patrol, hex: Krymskaya, radius: 3, start: 3, repeat: true}
  yak1: {type: patrol, hex: Krymskaya, radius: 3, start: 3, repeat: true}
  yak2: {type: patrol, hex: Krymskaya, radius: 3, start: 3, repeat: true}
  cobra2: {type: patrol, hex: Krymskaya, radius: 3, start: 3, repeat: true}
  pe2: [{type: strike, site: jaegers, arrive: 6, repeat: true}, {type: strike, site: harbour}]
  il1: [{type: strike, site: jaegers, arrive: 6, repeat: true}, {type: strike, site: harbour}]
  il2: [{type: strike, site: jaegers, arrive: 6, repeat: true}, {type: strike, site: harbour}]
  po2: {type: recon, hex: "0806", radius: 2, start: 3}
