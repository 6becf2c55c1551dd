name: Where to patrol
russian: Где патрулировать
description: Where and when should the I-16 patrol at the river crossing?
scenario: crossing
budget: 40000  # runs in all
choices:
  soviet:
    vary:
      flights.cap.order.hex: {around: "1406", radius: 4}
      flights.cap.order.radius: [1, 3]
      flights.cap.order.start: 1..3
