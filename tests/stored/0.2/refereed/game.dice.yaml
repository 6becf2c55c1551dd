format: 1
seed: 1
rolls:
  bf109: {fortitude: [fail], initiative: [4], maneuver: [3, 1, 1], speed: [2, 1, 2]}
  i16: {fire: [4, 2], initiative: [5], maneuver: [3], speed: [2, 2, 2, 0]}
  lagg3: {initiative: [7]}
  li2: {initiative: [2]}
choices:
  i16: [{turn: 1, stage: 1, target: bf109}, {turn: 1, stage: 2, target: bf109}]
  bf109: [{turn: 1, stage: 1, target: i16}]
