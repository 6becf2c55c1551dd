# yaml-language-server: $schema=airsim.schema.json
name: Break the bridge
russian: Разбить мост
description: Dive bombers strike a bridge again and again, through its flak
turns: 12
map: {columns: 14, rows: 8, terrain: {river: [K1, K2, K3, K4, K5, K6, K7, K8]}}
airfields:
  west: {side: german, hex: A4, russian: Западный}
sites:
  bridge: {side: soviet, kind: target, hex: K4, strength: 4, points: 5, russian: Мост}
  guns: {side: soviet, kind: flak, hex: L4, firepower: 5, russian: Батарея}
flights:
  ju87: {aircraft: Ju-87B2, airfield: west, order: {type: strike, site: bridge, repeat: true}, russian: Ю-87}
