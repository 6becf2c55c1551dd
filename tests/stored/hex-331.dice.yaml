# The successes that each flight rolled, in order, by kind of roll.
description: The dice of the worked example, for hex-331
rolls:
  bf109: {initiative: [6], speed: [3, 2, 2, 2], maneuver: [2, 2, 2, 0, 3], fire: [3], fortitude: [fail]}
  lagg3: {initiative: [5], speed: [3, 3, 1], maneuver: [2, 3], fire: [2], fortitude: [pass]}
  i16:   {initiative: [3], speed: [2, 3, 2, 1, 1], fire: [2, 2]}
  li2:   {initiative: [0]}
