# A saved game. To go on with the same dice: airsim run saved.yaml --seed 5
format: 1
version: "0.2.0"
name: Переправа
turns: 6
first_turn: 3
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
  depot: {side: german, kind: target, hex: E4, strength: 3, points: 5}
  guns: {side: german, kind: flak, hex: B8, hidden: true}
  camp: {side: soviet, kind: target, hex: L4, strength: 3, points: 5, damage: 3}
objectives: {keep: {side: german, type: survive, site: depot, points: 2}}
flights:
  як:
    aircraft: LaGG-3
    airfield: east
    strength: 2
    order: {type: recon, hex: F5, radius: 9}
    state: {hex: "0805", turns_flown: 2}
    record: {sorties: 1}
  il:
    aircraft: Il-2
    airfield: east
    strength: 2
    order: {type: strike, site: depot, start: 2}
    state: {hex: "0803", turns_flown: 1}
    record: {sorties: 1}
  bf:
    aircraft: Bf-109F2
    airfield: west
    strength: 0
    record: {lost: 2, sorties: 1, failed: 1, patrols: 1, orders_used: 1}
  ju-1: {aircraft: Ju-87B2, airfield: west, strength: 2}
  ju-2: {aircraft: Ju-87B2, airfield: west, strength: 2}
  ju-3:
    aircraft: Ju-87B2
    airfield: west
    strength: 2
    order: {type: strike, site: camp}
    state: {hex: "1204", turns_flown: 2, result: completed, homebound: true}
    record: {sorties: 1, completed: 1}
orders_from: [german, soviet]
game:
  score: {german: 5.0, soviet: 2.0}
  fights: 1
  stages: 5
  covered: [{side: german, hex: "0604", turns: 1}]
  rolled:
    bf: {fortitude: 1, initiative: 2, maneuver: 2, speed: 3}
    ju-3: {bombs: 1, initiative: 1}
    як: {fire: 2, initiative: 2, maneuver: 3, speed: 2}
