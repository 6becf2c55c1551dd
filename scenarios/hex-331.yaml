# yaml-language-server: $schema=airsim.schema.json
# To play it with the dice of the published example: airsim run hex-331 --dice hex-331
name: Drop on hex 331
russian: Десант в гексе 331
description: The worked example of the pool rules
turns: 8
map:
  columns: 16
  rows: 11
  places: {331: "0806"}  # the number printed on the board
  terrain:  # only drawn; it changes nothing
    forest: ["0302", "0303", "0402", "0403", "0502", "1009", "1010", "1109", "1110", "1210"]
    river: ["0601", "0602", "0603", "0704", "0705", "0706", "0707", "0607", "0608", "0609", "0510", "0511"]
    town: ["1003", "1104", "0309"]
airfields:
  north: {side: soviet, hex: "1601", russian: Северный}
  east:  {side: soviet, hex: "1306", russian: Восточный}
  south: {side: soviet, hex: "1511", russian: Южный}
  west:  {side: german, hex: "0106", russian: Западный}
flights:
  lagg3: {aircraft: LaGG-3, airfield: north, order: {type: recon, hex: 331, turns: 4, points: 2}, russian: ЛаГГ-3}
  li2:   {aircraft: Li-2,   airfield: east,  order: {type: landing, hex: 331, points: 4}, russian: Ли-2}
  i16:   {aircraft: I-16,   airfield: south, order: {type: patrol, hex: "0907", radius: 2}, russian: И-16}
  bf109:
    russian: Ме-109
    aircraft: Bf-109F2
    airfield: west
    doctrine: {targets: fighters}  # as in the worked example; try quarry
    order: {type: intercept, flight: li2, points: 2}
