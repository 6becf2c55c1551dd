# yaml-language-server: $schema=airsim.schema.json
# The cards are invented, so that the raid is over in one turn and nobody can react to it.
name: Two depots
russian: Два склада
description: A raid on one of two depots, and a fighter that can guard only one
turns: 1
map: {columns: 13, rows: 13}
aircraft:
  Raider: {base: Ju-87, russian: Пикировщик, cruise: 12, bombs: 6}
  Guard: {base: La-5FN, russian: Перехватчик, cruise: 5}
airfields:
  west: {side: german, hex: A7, russian: Западный}
  east: {side: soviet, hex: M7, russian: Восточный}
sites:
  fuel: {side: soviet, kind: target, hex: L2, strength: 1, points: 12, russian: Горючее}
  food: {side: soviet, kind: target, hex: L12, strength: 1, points: 4, russian: Продовольствие}
flights:
  raider: {aircraft: Raider, airfield: west, order: {type: strike, site: fuel}, russian: Пикировщик}
  guard: {aircraft: Guard, airfield: east, order: {type: patrol, hex: L2, radius: 1}, russian: Перехватчик}
