# You may correct this roster between phases. It is not for players.
format: 1
version: "0.2.0"
next_phase: 2
score: {german: 5.0, soviet: 7.0}
lost: {german: 2, soviet: 0}
flights:
  bf: {strength: 0}
  il: {strength: 2}
  ju-1: {strength: 2}
  ju-2: {strength: 2}
  ju-3: {strength: 2}
  як: {strength: 2}
sites:
  camp: {damage: 3}
  depot: {damage: 3}
  east: {damage: 0}
  guns: {damage: 0, revealed: true}
  west: {damage: 0}
