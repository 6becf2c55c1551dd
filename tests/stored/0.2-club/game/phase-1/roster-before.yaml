# You may correct this roster between phases. It is not for players.
format: 1
version: "0.2.0"
next_phase: 1
score: {german: 0, soviet: 0}
lost: {german: 0, soviet: 0}
flights:
  bf: {strength: 2}
  il: {strength: 2}
  ju-1: {strength: 2}
  ju-2: {strength: 2}
  ju-3: {strength: 2}
  як: {strength: 2}
sites:
  camp: {damage: 0}
  depot: {damage: 0}
  east: {damage: 0}
  guns: {damage: 0}
  west: {damage: 0}
