# yaml-language-server: $schema=airsim.schema.json
name: See the bombers through
russian: Довести бомбардировщики
description: An escort flies with a bomber, and joins the fight that it meets
turns: 8
map: {columns: 18, rows: 9}
airfields:
  east: {side: soviet, hex: R4, russian: Восточный}
  west: {side: german, hex: A2, russian: Западный}
sites:
  bridge: {side: german, kind: target, hex: E6, points: 4, russian: Мост}
flights:
  sb2: {aircraft: SB-2, airfield: east, order: {type: strike, site: bridge}, russian: СБ-2}
  la5: {aircraft: La-5FN, airfield: east, order: {type: escort, flight: sb2, points: 1}, russian: Ла-5}
  bf109: {aircraft: Bf-109F2, airfield: west, order: {type: patrol, hex: G6, radius: 2}, russian: Ме-109}
