# yaml-language-server: $schema=airsim.schema.json
name: Move up
russian: Ближе к фронту
description: A flight moves to a forward airfield, and strikes from there
turns: 10
map: {columns: 22, rows: 8}
airfields:
  rear: {side: soviet, hex: V2, russian: Тыловой}
  forward: {side: soviet, hex: L6, russian: Передовой}
sites:
  column: {side: german, kind: target, hex: C4, strength: 2, points: 3, russian: Колонна}
flights:
  il2:
    russian: Ил-2
    aircraft: Il-2
    airfield: rear
    orders:  # one sortie each
      - {type: rebase, airfield: forward}
      - {type: strike, site: column}
