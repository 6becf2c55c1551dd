# You may correct this roster between phases. It is not for players.
format: 1
version: "0.2.0"
next_phase: 1
score: {german: 0, soviet: 0}
lost: {german: 0, soviet: 0}
flights:
  escort: {strength: 2}
  first: {strength: 2}
  second: {strength: 2}
  stuka: {strength: 2}
  third: {strength: 2}
sites: {east: {damage: 0}, span: {damage: 0}, trucks: {damage: 0}, west: {damage: 0}}
