description: Sample orders for the kuban campaign
phase: 4
side: soviet
# The panzers must be stopped before they reach Kievskoye.
orders:
  cobra1: {type: patrol, hex: Kievskoye, radius: 3, repeat: true}
  la5: {type: patrol, hex: Kievskoye, radius: 3, repeat: true}
  yak1: {type: patrol, hex: Kievskoye, radius: 3, repeat: true}
  yak2: {type: patrol, hex: Kievskoye, radius: 3, repeat: true}
  cobra2: {type: escort, flight: [pe2, il1, il2], repeat: true}
  pe2: [{type: strike, site: panzers, arrive: 3, repeat: true}, {type: strike, site: jaegers}]
  il1: [{type: strike, site: panzers, arrive: 3, repeat: true}, {type: strike, site: jaegers}]
  il2: [{type: strike, site: panzers, arrive: 3, repeat: true}, {type: strike, site: jaegers}]
  po2: {type: recon, hex: "0806", radius: 2, start: 5}
