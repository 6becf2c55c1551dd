turns: 4
map: {columns: 5, rows: 5}
