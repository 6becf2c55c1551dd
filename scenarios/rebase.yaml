# yaml-language-server: $schema=airsim.schema.json
name: Move up
description: A flight moves to a forward airfield, and strikes from there
turns: 10
map: {columns: 22, rows: 8}
airfields:
  rear: {side: soviet, hex: V2}
  forward: {side: soviet, hex: L6}
sites:
  column: {side: german, kind: target, hex: C4, strength: 2, points: 3}
flights:
  il2:
    aircraft: Il-2
    airfield: rear
    orders:  # one sortie each
      - {type: rebase, airfield: forward}
      - {type: strike, site: column}
