# yaml-language-server: $schema=airsim.schema.json
name: Guard the town
russian: Прикрыть город
description: A patrol attacks the scout that enters its zone
turns: 6
map: {columns: 14, rows: 8, places: {Town: H4}, russian: {Town: Город}, terrain: {town: [Town]}}
airfields:
  east: {side: soviet, hex: N4, russian: Восточный}
  west: {side: german, hex: A6, russian: Западный}
flights:
  i16: {aircraft: I-16, airfield: east, order: {type: patrol, hex: Town, radius: 2, turns: 4, points: 1}, russian: И-16}
  hs126:
    russian: Хш-126
    aircraft: Hs-126B1
    airfield: west
    doctrine: {stance: flee}  # it runs for home if it is attacked
    order: {type: recon, hex: Town, start: 2, turns: 2, points: 2}
