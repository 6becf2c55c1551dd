# yaml-language-server: $schema=airsim.schema.json
name: Find the depot
russian: Найти склад
description: A recon reveals a hidden depot, under flak
turns: 6
map: {columns: 14, rows: 8, terrain: {forest: [C3, C4, D3, D4, E4]}}
airfields:
  base: {side: soviet, hex: N5, russian: Базовый}
sites:
  depot: {side: german, kind: target, hex: D4, hidden: true, russian: Склад}
  guns: {side: german, kind: flak, hex: F6, range: 1, russian: Батарея}
flights:
  po2:
    russian: По-2
    aircraft: Po-2
    airfield: base
    # Add `avoid: [flak]` to fly round the guns.
    order: {type: recon, hex: D5, turns: 2, radius: 1, points: 2}
