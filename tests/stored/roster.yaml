# Correct this roster as you like, then go on: airsim campaign three-days --roster roster.yaml --seed 1
format: 1
version: "0.1.0"
next_phase: 2
score: {german: 6.0, soviet: 4.0}
lost: {german: 1, soviet: 4}
flights:
  alert: {strength: 1}
  cap: {strength: 2}
  il2: {strength: 2, airfield: forward}
  sb2: {strength: 0}
  scout: {strength: 2}
  shield: {strength: 0}
  stuka: {strength: 2}
sites:
  depot: {damage: 0, revealed: true}
  east: {damage: 0}
  forward: {damage: 2}
  guns: {damage: 2}
  ring: {damage: 0}
  west: {damage: 0}
