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
airfields: {east: {side: soviet, hex: P4}, west: {side: german, hex: "0304"}}
sites:
  camp: {side: soviet, kind: target, hex: L4, strength: 3, points: 5, damage: 3}
  depot: {side: german, kind: target, hex: "0504", strength: 3, damage: 3, points: 5}
  guns: {side: german, kind: flak, hex: "0208"}
flights:
  il: {aircraft: Il-2, airfield: east, strength: 2}
  як: {aircraft: LaGG-3, airfield: east, strength: 2}
sightings:
  bf: {side: german, aircraft: Bf-109F2, strength: 0, turn: 2, phase: 1, hex: "0705"}
  ju-3: {side: german, aircraft: Ju-87B2, strength: 2, turn: 4, phase: 1, hex: "0403"}
view: {side: soviet, enemy: german}
