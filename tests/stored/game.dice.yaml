format: 1
seed: 1
rolls:
  bf109: {initiative: [4], maneuver: [3], speed: [2]}
  i16: {initiative: [5], speed: [2, 2]}
  lagg3: {initiative: [7]}
  li2: {initiative: [2]}
choices:
  bf109: [{turn: 1, stage: 1, target: i16}, {turn: 1, stage: 2, command: withdraw}]
