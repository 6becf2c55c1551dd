description: Sample orders for the kuban campaign
phase: 2
side: soviet
# The fighters guard the bridgehead, and a late raid slips along the coast.
orders:
  cobra1: {type: patrol, hex: Myskhako, radius: 3, start: 2, repeat: true}
  la5: {type: patrol, hex: Myskhako, radius: 3, start: 2, repeat: true}
  yak1: {type: patrol, hex: Myskhako, radius: 3, start: 2, repeat: true}
  yak2: {type: patrol, hex: Myskhako, radius: 3, start: 2, repeat: true}
  cobra2: {type: escort, flight: [pe2, il1, il2], repeat: true}
  pe2: [{type: strike, site: harbour, arrive: 4, repeat: true}, {type: strike, site: jaegers}]
  il1: [{type: strike, site: harbour, arrive: 4, repeat: true}, {type: strike, site: jaegers}]
  il2: [{type: strike, site: harbour, arrive: 4, repeat: true}, {type: strike, site: jaegers}]
  po2: {type: recon, hex: "0806", radius: 2, start: 5}
