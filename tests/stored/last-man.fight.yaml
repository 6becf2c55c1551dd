name: The last LaGG
description: One aircraft left, with a Bf 109 on its tail and help at hand
flights:
  lagg: {side: soviet, aircraft: LaGG-3, strength: 1}
  i16: {side: soviet, aircraft: I-16}
  bf: {side: german, aircraft: Bf-109F2, target: lagg}
