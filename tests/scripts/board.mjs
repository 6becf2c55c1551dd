// A board of 5 columns and 3 rows with pointy hexes, whose second row is shifted half a hex to the right.
export const ROW_HEIGHT = Math.sqrt(3) / 2;
const hexes = [1, 2, 3, 4, 5].flatMap((column) =>
  [1, 2, 3].map((row) => [
    column + (row === 2 ? 0.5 : 0),
    row * ROW_HEIGHT,
    `0${column}0${row}`,
    `0${column}0${row}`,
    null,
  ]),
);
export const board = { columns: 5, rows: 3, flat: false, hexes };
