# yaml-language-server: $schema=airsim.schema.json
name: Guard the town
description: A patrol attacks the scout that enters its zone
turns: 6
map: {columns: 14, rows: 8, places: {Town: H4}, terrain: {town: [Town]}}
airfields:
  east: {side: soviet, hex: N4}
  west: {side: german, hex: A6}
flights:
  i16: {aircraft: I-16, airfield: east, order: {type: patrol, hex: Town, radius: 2, turns: 4, points: 1}}
  hs126:
    aircraft: Hs-126B1
    airfield: west
    doctrine: {stance: flee}  # it runs for home if it is attacked
    order: {type: recon, hex: Town, start: 2, turns: 2, points: 2}
