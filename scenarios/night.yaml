# yaml-language-server: $schema=airsim.schema.json
name: Biplanes by night
russian: Ночные бомбардировщики
description: Po-2s harass a camp by night, and once the moon has set a fighter has to find them first
turns: 10
map:
  columns: 14
  rows: 8
  terrain: {forest: [E3, E4, F3], river: [I1, I2, I3, I4, I5, H6, H7, H8]}
weather:
  - {kind: night, until: 3}
  - {kind: darkness, from: 4}
handicap: {soviet: 1}
airfields:
  meadow: {side: soviet, hex: M4, turnaround: 0, russian: Луг}
  west: {side: german, hex: A5, russian: Западный}
sites:
  camp: {side: german, kind: target, hex: F5, strength: 1, points: 4, scores: once, russian: Лагерь}
  guns: {side: german, kind: flak, hex: E6, range: 1, hidden: true, russian: Зенитки}
objectives:
  rest: {name: The troops get their sleep, russian: Войска выспались, side: german, type: survive, site: camp, points: 1, secret: false}
flights:
  early: {aircraft: Po-2, airfield: meadow, order: {type: strike, site: camp, repeat: true}, russian: По-2 № 1}
  late: {aircraft: Po-2, airfield: meadow, order: {type: strike, site: camp, start: 4}, russian: По-2 № 2}
  hunter: {aircraft: Bf-109F2, airfield: west, order: {type: intercept, hex: F5, radius: 5, repeat: true}, russian: Ме-109}
