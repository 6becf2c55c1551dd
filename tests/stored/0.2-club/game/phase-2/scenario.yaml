format: 1
name: Переправа
turns: 6
rules:
  combat: pool
  gunners_hit: at_most
  pursuit_roll: reuse
  pooled_hits: true
  fortitude_dice: 2
  stages_per_turn: 4
  contact_range: 1
  contact: range
  scramble: turn
  join: chain
  flak_reveals: false
  sight: 2
map: {columns: 16, rows: 8}
airfields: {east: {side: soviet, hex: P4}, west: {side: german, hex: C4}}
sites:
  depot: {side: german, kind: target, hex: E4, strength: 3, points: 5, damage: 3}
  guns: {side: german, kind: flak, hex: B8, hidden: true, revealed: true}
  camp: {side: soviet, kind: target, hex: L4, strength: 3, points: 5, damage: 3}
objectives: {keep: {side: german, type: survive, site: depot, points: 2}}
flights:
  як: {aircraft: LaGG-3, airfield: east, strength: 2}
  il: {aircraft: Il-2, airfield: east, strength: 2}
  bf: {aircraft: Bf-109F2, airfield: west, strength: 0, grounded: true}
  ju-1: {aircraft: Ju-87B2, airfield: west, strength: 2}
  ju-2: {aircraft: Ju-87B2, airfield: west, strength: 2}
  ju-3: {aircraft: Ju-87B2, airfield: west, strength: 2}
sightings:
  il: {side: soviet, aircraft: Il-2, strength: 2, turn: 4, phase: 1, hex: "0504"}
  як: {side: soviet, aircraft: LaGG-3, strength: 2, turn: 3, phase: 1, hex: "0605"}
  bf: {side: german, aircraft: Bf-109F2, strength: 0, turn: 2, phase: 1, hex: "0705"}
  ju-3: {side: german, aircraft: Ju-87B2, strength: 2, turn: 4, phase: 1, hex: "0403"}
