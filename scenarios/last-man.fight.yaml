name: The last LaGG
russian: Последний ЛаГГ
description: One aircraft left, with a Bf 109 on its tail and help at hand
flights:
  lagg: {side: soviet, aircraft: LaGG-3, strength: 1, russian: ЛаГГ-3}
  i16: {side: soviet, aircraft: I-16, russian: И-16}
  bf: {side: german, aircraft: Bf-109F2, target: lagg, russian: Ме-109}
