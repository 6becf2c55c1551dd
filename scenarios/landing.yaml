# yaml-language-server: $schema=airsim.schema.json
name: Drop by the lake
russian: Десант у озера
description: Transports land troops, by way of a waypoint that avoids the flak
turns: 8
map: {columns: 14, rows: 9, places: {Meadow: K5}, russian: {Meadow: Луг}, terrain: {lake: [L6, L7, M7, K7]}}
airfields:
  west: {side: german, hex: A5, russian: Западный}
sites:
  guns: {side: soviet, kind: flak, hex: G6, range: 2, russian: Батарея}
flights:
  ju52: {aircraft: Ju-52, airfield: west, order: {type: landing, hex: Meadow, via: [G2], troops: 2, points: 4}, russian: Ю-52}
