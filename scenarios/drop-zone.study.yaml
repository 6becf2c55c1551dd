name: Guess the drop zone
russian: Угадать место высадки
description: Both sides write their orders in secret
scenario: two-zones
budget: 12000
choices:
  german:
    plans:
      north: {flights.ju52.order.hex: North}
      south: {flights.ju52.order.hex: South}
    russian: {north: север, south: юг}
  soviet:
    plans:
      north: {flights.la5.order.hex: North}
      south: {flights.la5.order.hex: South}
      between: {flights.la5.order.hex: I7}
    russian: {north: север, south: юг, between: посередине}
