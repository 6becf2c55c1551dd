name: Three days at the depot
russian: Три дня у склада
description: Three days of raids, with losses and damage carried over
phases:
  - name: Day 1
    russian: День 1
    scenario: raid
    set: {turns: 10}
  - name: Day 2
    russian: День 2
    scenario: raid
    set: {turns: 10, flights.cap.order.start: 1}
    replacements: {sb2: 1, shield: 1, cap: 1}
    repairs: {depot: 1, forward: 2}
  - name: Day 3
    russian: День 3
    scenario: raid
    set: {turns: 12, flights.cap.order.start: 1, flights.scout.grounded: true}
    replacements: {sb2: 2, il2: 1, alert: 1, stuka: 1}
    repairs: {depot: 1, guns: 1, forward: 2}
