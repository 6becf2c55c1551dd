# yaml-language-server: $schema=airsim.schema.json
name: See the bombers through
description: An escort flies with a bomber, and joins the fight that it meets
turns: 8
map: {columns: 18, rows: 9}
airfields:
  east: {side: soviet, hex: R4}
  west: {side: german, hex: A2}
sites:
  bridge: {side: german, kind: target, hex: E6, points: 4}
flights:
  sb2: {aircraft: SB-2, airfield: east, order: {type: strike, site: bridge}}
  la5: {aircraft: La-5FN, airfield: east, order: {type: escort, flight: sb2, points: 1}}
  bf109: {aircraft: Bf-109F2, airfield: west, order: {type: patrol, hex: G6, radius: 2}}
