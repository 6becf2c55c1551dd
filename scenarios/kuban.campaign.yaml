# The forces, dates and weather are invented for play. They are not history.
# `airsim campaign` plays the sample orders named here. `airsim umpire` waits for the players'.
# Both sides read the names of the phases, so these tell of nobody's plans.
name: Kuban
russian: Кубань
description: Five days over the Kuban, with secret orders
# These come before every day but the first.
replacements: {yak1: 1, yak2: 1, cobra1: 1, cobra2: 1, la5: 1, il1: 1, il2: 1, pe2: 1, po2: 2,
               bf1: 1, bf2: 1, bf3: 1, fw190: 1, stuka1: 1, stuka2: 1, heinkel: 1, ju88: 1, rama: 2}
repairs: {bridgehead: 10, army: 8, railhead: 8, jaegers: 8, harbour: 5,
          krasnodar: 12, gelendzhik: 12, anapa: 12, kerch: 12}
phases:
  - name: Day 1, the bridgehead
    russian: День 1, плацдарм
    scenario: kuban-theatre
    orders: [kuban-1-soviet, kuban-1-german]
  - name: Day 2
    russian: День 2
    scenario: kuban-theatre
    orders: [kuban-2-soviet, kuban-2-german]
  - name: Day 3, rain
    russian: День 3, дождь
    scenario: kuban-theatre
    orders: [kuban-3-soviet, kuban-3-german]
    set:
      weather:
        - {kind: fog, until: 2}
        - {kind: rain, from: 3}
        - {kind: storm, from: 6, area: {around: Novorossiysk, radius: 2}, chance: 0.5}
  - name: Day 4
    russian: День 4
    scenario: kuban-theatre
    orders: [kuban-4-soviet, kuban-4-german]
    set:
      sites.panzers.start: 5
      objectives.reserve: {name: Bring up the panzers, russian: Подтянуть танки, side: german, type: arrive, site: panzers, points: 4}
    replacements: {yak1: 2, yak2: 2, cobra1: 2, cobra2: 2, la5: 2, il1: 2, il2: 2, pe2: 2,
                   bf1: 2, bf2: 2, bf3: 2, fw190: 2, stuka1: 2, stuka2: 2, heinkel: 2, ju88: 2}
  - name: Day 5, the last day
    russian: День 5, последний
    scenario: kuban-theatre
    orders: [kuban-5-soviet, kuban-5-german]
    set:
      objectives.umbrella: {name: Cover the assault, russian: Прикрыть штурм, side: soviet, type: cover, hex: Krymskaya, from: 3, until: 6, points: 1}
