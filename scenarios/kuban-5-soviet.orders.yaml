description: Sample orders for the kuban campaign
phase: 5
side: soviet
# The fighters earn points for every turn over the assault.
orders:
  cobra1: {type: patrol, hex: Krymskaya, radius: 3, repeat: true}
  la5: {type: patrol, hex: Krymskaya, radius: 3, repeat: true}
  yak1: {type: patrol, hex: Krymskaya, radius: 3, repeat: true}
  yak2: {type: patrol, hex: Krymskaya, radius: 3, repeat: true}
  cobra2: {type: patrol, hex: Krymskaya, radius: 3, repeat: true}
  pe2: [{type: strike, site: jaegers, arrive: 3, repeat: true}, {type: strike, site: harbour}]
  il1: [{type: strike, site: jaegers, arrive: 3, repeat: true}, {type: strike, site: harbour}]
  il2: [{type: strike, site: jaegers, arrive: 3, repeat: true}, {type: strike, site: harbour}]
  po2: {type: recon, hex: "0806", radius: 2, start: 5}
