name: Twelve turns over the bridge
russian: Двенадцать ходов над мостом
description: Three flights relieve one another to keep a patrol up, against raids at unknown times
turns: 12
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
modifiers: [{name: veterans, when: {side: soviet}, add: {maneuver: 1}}]
objectives:
  supplies: {side: soviet, type: arrive, site: trucks, points: 2}
sites:
  trucks: {side: soviet, kind: target, hex: U6, route: [Bridge], speed: 1}
  span: {side: soviet, kind: target, hex: Bridge, strength: 3, points: 6, russian: Мост}
flights:
  first:
    russian: ЛаГГ-3 № 1
    aircraft: LaGG-3
    airfield: east
    orders:
      - {type: patrol, hex: Bridge, turns: 4, until: 12}
      - {type: patrol, hex: Bridge, until: 12, relieves: third}
  second: {aircraft: LaGG-3, airfield: east, order: {type: patrol, hex: Bridge, turns: 4, until: 12, relieves: first, repeat: true}, russian: ЛаГГ-3 № 2}
  third: {aircraft: La-5FN, airfield: east, order: {type: patrol, hex: Bridge, until: 12, relieves: second, repeat: true}, russian: Ла-5}

  # The enemy's plan is not known: the raid comes in any of these turns, perhaps with an escort.
  stuka: {aircraft: Ju-87B2, airfield: west, order: {type: strike, site: span, arrive: 3..10}, russian: Ю-87}
  escort: {aircraft: Bf-109F2, airfield: west, present: 0.6, order: {type: escort, flight: stuka}, russian: Ме-109}
