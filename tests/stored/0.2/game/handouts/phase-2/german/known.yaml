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
  east: {side: soviet, hex: "2106", russian: Восточный}
  west: {side: german, hex: A3, russian: Западный}
sites:
  span:
    side: soviet
    kind: target
    hex: Bridge
    strength: 3
    damage: 2
    points: 6
    russian: Мост
  trucks: {side: soviet, kind: target, hex: Bridge}
flights:
  escort:
    aircraft: Bf-109F2
    airfield: west
    present: 0.6
    orders: [{type: escort, flight: stuka}]
    russian: Ме-109
    strength: 2
  stuka:
    aircraft: Ju-87B2
    airfield: west
    orders: [{type: strike, site: span, arrive: {random: [3, 4, 5, 6, 7, 8, 9, 10]}}]
    russian: Ю-87
    strength: 2
sightings:
  third: {side: soviet, aircraft: La-5FN, strength: 1, turn: 10, phase: 1, hex: "0905"}
view: {side: german, enemy: soviet}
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
