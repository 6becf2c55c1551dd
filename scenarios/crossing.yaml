# yaml-language-server: $schema=airsim.schema.json
name: River crossing
russian: Переправа
description: Recon, patrols, interceptions and a landing, on both sides
turns: 10
map:
  columns: 24
  rows: 14
  places: {Bridge: "1207"}
  russian: {Bridge: Мост}
  blocked: ["0906", "0907", "0908"]  # a storm that nobody flies through
  terrain:
    river: ["1301", "1302", "1303", "1203", "1204", "1205", "1206", Bridge, "1208", "1209", "1310", "1311", "1312", "1412", "1413", "1414"]
    forest: ["0510", "0511", "0610", "0611", "0711", "1708", "1709", "1808", "1809", "1909"]
    town: ["1604", "1011"]
airfields:
  east:  {side: soviet, hex: "2305", russian: Восточный}
  south: {side: soviet, hex: "2113", russian: Южный}
  west:  {side: german, hex: "0207", russian: Западный}
  north: {side: german, hex: "0402", russian: Северный}
flights:
  # The Germans drop troops on the bridge, under fighter cover.
  ju52:  {aircraft: Ju-52,    airfield: west,  order: {type: landing, hex: Bridge, start: 2, troops: 2, points: 6}, russian: Ю-52}
  hs126: {aircraft: Hs-126B1, airfield: north, doctrine: {stance: flee}, order: {type: recon, hex: "1604", turns: 3, points: 2}, russian: Хш-126}
  cover: {aircraft: Bf-109F2, airfield: west,  order: {type: patrol, hex: Bridge, radius: 3, start: 2, turns: 3}, russian: Ме-109 № 1}
  hunt:  {aircraft: Bf-109F2, airfield: north, doctrine: {withdraw_at: 1}, order: {type: intercept, hex: Bridge, radius: 5}, russian: Ме-109 № 2}
  # The Soviets patrol east of it, and keep a flight on alert for the transports.
  cap:   {aircraft: I-16,     airfield: east,  order: {type: patrol, hex: "1405", radius: 3}, russian: И-16}
  alert: {aircraft: La-5FN,   airfield: south, order: {type: intercept, flight: ju52, delay: 1, points: 2}, russian: Ла-5}
  po2:   {aircraft: Po-2,     airfield: south, order: {type: recon, hex: "1011", via: ["1513"], turns: 2, points: 2}, russian: По-2}
