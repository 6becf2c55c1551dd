name: Переправа
turns: 6
map: {columns: 16, rows: 8}
airfields:
  east: {side: soviet, hex: P4}
  west: {side: german, hex: C4}
sites:
  depot: {side: german, kind: target, hex: E4, strength: 3, points: 5}
  guns: {side: german, kind: flak, hex: B8, hidden: true}
  camp: {side: soviet, kind: target, hex: L4, strength: 3, points: 5}
objectives:
  keep: {side: german, type: survive, site: depot, points: 2}
flights:
  як: {aircraft: LaGG-3, airfield: east}
  il: {aircraft: Il-2, airfield: east}
  bf: {aircraft: Bf-109F2, airfield: west}
  ju: {aircraft: Ju-87, airfield: west, count: 3}
