# yaml-language-server: $schema=airsim.schema.json
name: Two drop zones
russian: Два места высадки
description: A landing on one of two zones, and a patrol that can guard only one
turns: 6
map:
  columns: 17
  rows: 13
  places: {North: I2, South: I12}
  russian: {North: Север, South: Юг}
airfields:
  west: {side: german, hex: A7, russian: Западный}
  east: {side: soviet, hex: Q7, russian: Восточный}
flights:
  ju52: {aircraft: Ju-52, airfield: west, order: {type: landing, hex: North, points: 6}, russian: Ю-52}
  la5: {aircraft: La-5FN, airfield: east, order: {type: patrol, hex: North, radius: 2}, russian: Ла-5}
