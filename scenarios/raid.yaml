# yaml-language-server: $schema=airsim.schema.json
name: Raid on the depot
russian: Налёт на склад
description: An escorted strike on a hidden depot, with flak and repeated sorties
turns: 16
map:
  columns: 26
  rows: 16
  terrain:
    forest: ["0709", "0710", "0711", "0809", "0810", "0811", "0911", "2003", "2004", "2103", "2104"]
    marsh: ["1305", "1306", "1405", "1406", "1506"]
    town: ["0910", "1813"]
airfields:
  east:    {side: soviet, hex: "2508", capacity: 2, russian: Восточный}
  forward: {side: soviet, hex: "1914", points: 3, russian: Передовой}
  west:    {side: german, hex: "0204", turnaround: 2, russian: Западный}
sites:
  depot: {side: german, kind: target, hex: "0810", strength: 5, points: 6, hidden: true, russian: Склад}
  guns:  {side: german, kind: flak, hex: "0910", points: 1, russian: Немецкая батарея}
  ring:  {side: soviet, kind: flak, hex: "1813", range: 1, firepower: 5, russian: Советская батарея}
flights:
  # The bombers wait until the scout has found the depot.
  scout:   {aircraft: LaGG-3, airfield: east, order: {type: recon, hex: "0812", radius: 2, via: ["1415"], repeat: true, points: 1}, russian: ЛаГГ-3}
  sb2:     {aircraft: SB-2, airfield: east, order: {type: strike, site: depot, repeat: true}, russian: СБ-2}
  shield:  {aircraft: La-5FN, airfield: east, order: {type: escort, flight: sb2, repeat: true}, russian: Ла-5}
  # The Il-2 moves up, and then goes for the guns.
  il2:
    russian: Ил-2
    aircraft: Il-2
    airfield: east
    orders:
      - {type: rebase, airfield: forward}
      - {type: strike, site: guns, after: scout}
  # The Germans guard the depot and raid the forward airfield.
  cap:     {aircraft: Bf-109F2, airfield: west, order: {type: patrol, hex: "0908", radius: 3, start: 3, turns: 3, repeat: true}, russian: Ме-109 № 1}
  alert:   {aircraft: Bf-109F2, airfield: west, pilots: ace, order: {type: intercept, flight: sb2, delay: 1, points: 2}, russian: Ме-109 № 2}
  stuka:   {aircraft: Ju-87B2, airfield: west, order: {type: strike, site: forward, start: 2, repeat: true}, russian: Ю-87}
