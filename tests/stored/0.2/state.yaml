# A saved game. To go on with the same dice: airsim run state.yaml --seed 1
format: 1
version: "0.2.0"
name: Twelve turns over the bridge
turns: 12
first_turn: 4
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
russian: Двенадцать ходов над мостом
description: Three flights relieve one another to keep a patrol up, against raids at unknown times
map:
  columns: 22
  rows: 10
  places: {Bridge: J5}
  russian: {Bridge: Мост}
  terrain: {river: [J1, J2, J3, J4, Bridge, J6, J7, K8, K9, K10]}
airfields:
  east: {side: soviet, hex: U6, russian: Восточный}
  west: {side: german, hex: A3, russian: Западный}
weather: [{kind: rain, from: 3, until: 6}]
modifiers: [{name: veterans, when: {side: [soviet]}, add: {maneuver: 1}}]
objectives: {supplies: {side: soviet, type: arrive, site: trucks, points: 2}}
sites:
  trucks:
    side: soviet
    kind: target
    hex: "1805"
    route: [Bridge]
    speed: 1
    waypoints_passed: 0
  span: {side: soviet, kind: target, hex: Bridge, strength: 3, points: 6, russian: Мост}
flights:
  first:
    russian: ЛаГГ-3 № 1
    aircraft: LaGG-3
    airfield: east
    strength: 2
    orders:
      - {type: patrol, hex: Bridge, turns: 4, until: 12}
      - {type: patrol, hex: Bridge, until: 12, relieves: third}
    state: {hex: Bridge, turns_flown: 3, progress: 3}
    record: {sorties: 1, patrols: 1}
  second:
    aircraft: LaGG-3
    airfield: east
    russian: ЛаГГ-3 № 2
    strength: 2
    order: {type: patrol, hex: Bridge, turns: 4, until: 12, relieves: first, repeat: true}
  third:
    aircraft: La-5FN
    airfield: east
    russian: Ла-5
    strength: 2
    order: {type: patrol, hex: Bridge, until: 12, relieves: second, repeat: true}
  stuka:
    aircraft: Ju-87B2
    airfield: west
    russian: Ю-87
    strength: 2
    order: {type: strike, site: span, arrive: 10}
  escort:
    aircraft: Bf-109F2
    airfield: west
    russian: Ме-109
    strength: 2
    order: {type: escort, flight: stuka}
weather_kinds:
  rain:
    - add:
        cruise: -2
        bombs: -1
        flak: -1
        maneuver: -1
        accuracy: -1
        attack: -0.5
        defense: -0.25
game:
  score: {german: 0.0, soviet: 0.0}
  covered: [{side: soviet, hex: Bridge, turns: 3}]
