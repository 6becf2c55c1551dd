# yaml-language-server: $schema=airsim.schema.json
name: Scramble
russian: Взлёт по тревоге
description: A fighter takes off when a bomber comes near, and hunts it down
turns: 6
map: {columns: 20, rows: 8}
airfields:
  east: {side: soviet, hex: T2, russian: Восточный}
  west: {side: german, hex: A5, russian: Западный}
sites:
  station: {side: soviet, kind: target, hex: R6, points: 3, russian: Станция}
flights:
  ju88: {aircraft: Ju-88F4, airfield: west, order: {type: strike, site: station}, russian: Ю-88}
  # With a radius of 2 it would take off only after the bombs had fallen.
  la5: {aircraft: La-5FN, airfield: east, order: {type: intercept, hex: R6, radius: 9, points: 1}, russian: Ла-5}
