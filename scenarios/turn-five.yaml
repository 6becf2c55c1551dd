# yaml-language-server: $schema=airsim.schema.json
name: From the table, turn 5
russian: Со стола, ход 5
description: A tabletop game taken up at turn 5, with a fight going on
first_turn: 5
turns: 12
map:
  columns: 16
  rows: 11
  # Two printed boards, side by side, each numbered row by row.
  numbering:
    - {from: A1, to: H11, first: 101}
    - {from: I1, to: P11, first: 301}
  terrain: {forest: [118, 119, 126, 127], town: [342]}
airfields:
  east: {side: soviet, hex: 340, russian: Восточный}
  west: {side: german, hex: 141, russian: Западный}
sites:
  depot: {side: german, kind: target, hex: 163, strength: 4, damage: 1, points: 5, russian: Склад}
flights:
  lagg3:
    russian: ЛаГГ-3
    aircraft: LaGG-3
    airfield: east
    strength: 1
    order: {type: patrol, hex: 148, radius: 2, turns: 4, points: 1}
    state: {hex: 148, turns_flown: 3, progress: 3, fight: 1}
    record: {lost: 1}
  bf109:
    russian: Ме-109
    aircraft: Bf-109F2
    airfield: west
    order: {type: patrol, hex: 146, radius: 3}
    state: {hex: 147, turns_flown: 2, progress: 2, fight: 1, target: lagg3}
  il2:
    russian: Ил-2
    aircraft: Il-2
    airfield: east
    order: {type: strike, site: depot}
    state: {hex: 360, turns_flown: 1}
  la5:
    russian: Ла-5
    aircraft: La-5FN
    airfield: east
    order: {type: intercept, flight: bf109, points: 1}
    state: {ready: 6}
game:
  score: {german: 1, soviet: 2}
