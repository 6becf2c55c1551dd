# A saved game. To go on with the same dice: airsim run state.yaml --seed 1
format: 1
version: "0.1.0"
name: Drop on hex 331
turns: 8
first_turn: 2
rules:
  combat: pool
  gunners_hit: at_most
  pursuit_roll: reuse
  pooled_hits: true
  fortitude_dice: 2
  stages_per_turn: 4
  contact_range: 1
  contact: range
description: The worked example of the pool rules
map:
  columns: 16
  rows: 11
  places: {"331": "0806"}
  terrain:
    forest: ["0302", "0303", "0402", "0403", "0502", "1009", "1010", "1109", "1110", "1210"]
    river: ["0601", "0602", "0603", "0704", "0705", "0706", "0707", "0607", "0608", "0609", "0510", "0511"]
    town: ["1003", "1104", "0309"]
airfields:
  north: {side: soviet, hex: "1601"}
  east: {side: soviet, hex: "1306"}
  south: {side: soviet, hex: "1511"}
  west: {side: german, hex: "0106"}
flights:
  lagg3:
    aircraft: LaGG-3
    airfield: north
    strength: 1
    order: {type: recon, hex: "331", turns: 4, points: 2}
    state: {hex: "0905", turns_flown: 1, fight: 1, target: bf109, stages: 4}
    record: {lost: 1, sorties: 1}
  li2:
    aircraft: Li-2
    airfield: east
    strength: 4
    order: {type: landing, hex: "331", points: 4}
    state: {hex: "1006", turns_flown: 1, evades: [bf109]}
    record: {sorties: 1}
  i16:
    aircraft: I-16
    airfield: south
    strength: 2
    order: {type: patrol, hex: "0907", radius: 2}
    state: {hex: "1007", turns_flown: 1, progress: 1, fight: 1, target: bf109, stages: 4}
    record: {sorties: 1, patrols: 1}
  bf109:
    aircraft: Bf-109F2
    airfield: west
    doctrine: {targets: fighters}
    strength: 1
    order: {type: intercept, flight: li2, points: 2}
    state:
      hex: "0906"
      turns_flown: 1
      result: failed
      homebound: true
      quarry: li2
      quarry_got_away: true
      broken: true
      fight: 1
      stages: 4
    record: {lost: 1, sorties: 1, failed: 1}
game:
  score: {german: 1.0, soviet: 1.0}
  fights: 1
  stages: 4
  open_fights: {1: {hex: "1006", stages: 4, initiative: [bf109, lagg3, i16], slipped: [li2]}}
  covered: [{side: soviet, hex: "0907", turns: 1}]
  rolled:
    bf109: {fire: 1, fortitude: 1, initiative: 1, maneuver: 5, speed: 3}
    i16: {fire: 2, initiative: 1, speed: 4}
    lagg3: {fire: 1, fortitude: 1, initiative: 1, maneuver: 2, speed: 2}
    li2: {initiative: 1}
  table_rolls:
    bf109: {fire: [3], fortitude: [0], initiative: [6], maneuver: [2, 2, 2, 0, 3], speed: [3, 2, 2]}
    i16: {fire: [2, 2], initiative: [3], speed: [2, 3, 2, 1]}
    lagg3: {fire: [2], fortitude: [1], initiative: [5], maneuver: [2, 3], speed: [3, 3]}
    li2: {initiative: [0]}
