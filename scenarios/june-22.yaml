# yaml-language-server: $schema=airsim.schema.json
# The setting is the dawn of 22 June 1941. The map and the forces are invented, not history.
name: Dawn, 22 June 1941
russian: Рассвет 22 июня 1941 года
description: Bombers catch fighters on their airfields, unless the alarm comes in time
turns: 10
map:
  columns: 26
  rows: 13
  terrain:
    river: [H1, H2, H3, H4, H5, I6, I7, I8, H8, H9, H10, H11, H12, H13]
    forest: [L3, L4, M4, M5, T10, T11, U11]
airfields:
  west: {side: german, hex: A7, russian: Западный}
  north: {side: soviet, hex: R3, points: 3, russian: Северный}
  south: {side: soviet, hex: V10, points: 3, russian: Южный}
sites:
  guns: {side: soviet, kind: flak, hex: K5, range: 1, russian: Батарея}
flights:
  ju88:
    russian: Ю-88
    aircraft: Ju-88F4
    airfield: west
    count: 3  # ju88-1, ju88-2 and ju88-3
    order: {type: strike, site: north, aim: aircraft, arrive: 3, avoid: [flak]}
  cover: {aircraft: Bf-109F2, airfield: west, order: {type: escort, flight: ju88}, russian: Ме-109 № 1}
  stuka:
    russian: Ю-87
    aircraft: Ju-87B2
    airfield: west
    count: 2
    order: {type: strike, site: south, aim: aircraft, arrive: 3, avoid: [flak]}
  hunters:
    russian: Ме-109 № 2
    aircraft: Bf-109F2
    airfield: west
    order:
      type: strike
      site: south
      aim: aircraft
      arrive: 3
      then: {type: patrol, hex: V10, radius: 3, turns: 2}

  # Nobody knows when the alarm will reach each airfield.
  i16:
    russian: И-16
    aircraft: I-16
    airfield: north
    count: 3
    order: {type: intercept, hex: R3, radius: 6, start: {random: [3, 4, 4, 5]}}
  lagg3:
    russian: ЛаГГ-3
    aircraft: LaGG-3
    airfield: south
    order: {type: intercept, hex: V10, radius: 6, start: {random: [3, 4, 4, 5]}}
  sb2: {aircraft: SB-2, airfield: south, count: 2, russian: СБ-2}
