# You may correct this roster between phases. It is not for players.
format: 1
version: "0.2.0"
next_phase: 2
score: {german: 1.0, soviet: 2.0}
lost: {german: 0, soviet: 1}
flights:
  escort: {strength: 2}
  first: {strength: 2}
  second: {strength: 2}
  stuka: {strength: 2}
  third: {strength: 1}
sites:
  east: {damage: 0}
  span: {damage: 2}
  trucks: {damage: 0, hex: [10, 5], waypoints_passed: 1}
  west: {damage: 0}
