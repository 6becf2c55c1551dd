format: 1
name: Twelve turns over the bridge
turns: 12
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
map:
  columns: 22
  rows: 10
  places: {Bridge: J5}
  russian: {Bridge: Мост}
  terrain: {river: [J1, J2, J3, J4, Bridge, J6, J7, K8, K9, K10]}
weather: [{kind: rain, from: 3, until: 6}]
airfields:
  east: {side: soviet, hex: U6, russian: Восточный}
  west: {side: german, hex: "0103", russian: Западный}
sites:
  span:
    side: soviet
    kind: target
    hex: Bridge
    strength: 3
    points: 6
    russian: Мост
    damage: 2
  trucks:
    side: soviet
    kind: target
    hex: Bridge
    route: [Bridge]
    speed: 1
    waypoints_passed: 1
flights:
  first:
    russian: ЛаГГ-3 № 1
    aircraft: LaGG-3
    airfield: east
    orders:
      - {type: patrol, hex: Bridge, turns: 4, until: 12}
      - {type: patrol, hex: Bridge, until: 12, relieves: third}
    strength: 2
  second:
    aircraft: LaGG-3
    airfield: east
    orders: [{type: patrol, hex: Bridge, turns: 4, until: 12, relieves: first, repeat: true}]
    russian: ЛаГГ-3 № 2
    strength: 2
  third:
    aircraft: La-5FN
    airfield: east
    orders: [{type: patrol, hex: Bridge, until: 12, relieves: second, repeat: true}]
    russian: Ла-5
    strength: 1
objectives: {supplies: {side: soviet, type: arrive, site: trucks, points: 2}}
sightings:
  escort: {side: german, aircraft: Bf-109F2, strength: 2, turn: 11, phase: 1, hex: "0804"}
  stuka: {side: german, aircraft: Ju-87B2, strength: 2, turn: 11, phase: 1, hex: "0804"}
view: {side: soviet, enemy: german}
modifiers: [{name: veterans, when: {side: [soviet]}, add: {maneuver: 1}}]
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
