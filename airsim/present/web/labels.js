// Finds room for the names on the map, so that each plainly belongs to its own mark.
import { html, svg } from "./dom.js";

const LINE_HEIGHT = 13;
const MARGIN = 2; // between a label and the edge of the map
const LEAST_GAP_TO_OTHER_MARKS = 5;
// Which way from its mark to try a label: below, above, to either side, and then at the corners.
const DIRECTIONS = [
  [0, 1],
  [0, -1],
  [1, 0],
  [-1, 0],
  [1, 1],
  [-1, 1],
  [1, -1],
  [-1, -1],
];
// A label that does not touch its mark is joined to it by a line.
const DISTANCES = [0, 12, 24, 38];

/** @type {(one: Box, other: Box) => boolean} */
export function overlap(one, other) {
  return (
    Math.abs(one.x - other.x) < (one.width + other.width) / 2 - 0.5 &&
    Math.abs(one.y - other.y) < (one.height + other.height) / 2 - 0.5
  );
}

/** @type {(box: Box, by: number) => Box} */
const grown = (box, by) => ({ ...box, width: box.width + 2 * by, height: box.height + 2 * by });
const clamp = (value, least, most) => Math.min(Math.max(value, least), most);

/** @type {(box: Box, point: Point) => Point} */
function nearestPointOf(box, { x, y }) {
  return {
    x: clamp(x, box.x - box.width / 2, box.x + box.width / 2),
    y: clamp(y, box.y - box.height / 2, box.y + box.height / 2),
  };
}

let ruler = null;

// `font` must match what stage.css gives that kind of text.
export function textWidth(text, font) {
  ruler ??= { context: html("canvas").getContext("2d"), family: getComputedStyle(document.body).fontFamily };
  ruler.context.font = `${font} ${ruler.family}`;
  return ruler.context.measureText(text).width;
}

export class Labels {
  // No label may cover one of the `marks`, or anything that is `inTheWay`.
  /** @param {Board} board @param {Box[]} marks @param {Box[]} inTheWay */
  constructor(board, marks, inTheWay) {
    this.board = board;
    this.marks = marks;
    this.taken = [...marks, ...inTheWay];
  }

  /** @param {Point} point */
  isInSight({ x, y }) {
    return x > 0 && x < this.board.width && y > 0 && y < this.board.height;
  }

  // The boxes in which a label might stand, the best first.
  /** @param {Box} mark */
  spotsBy(mark, width, distances) {
    const { board } = this;
    const spots = distances.flatMap((distance) =>
      DIRECTIONS.map(([across, down]) => {
        // At a corner, the label's end lies under or over the mark.
        const aside = across && down ? width / 2 - mark.width / 2 : (width + mark.width) / 2;
        const x = mark.x + across * (aside + distance);
        const y = mark.y + down * ((LINE_HEIGHT + mark.height) / 2 + distance);
        return { x, y, width, height: LINE_HEIGHT, distance };
      }),
    );
    if (!this.isInSight(mark)) return spots;
    return spots
      .map((spot) => ({ ...spot, x: clamp(spot.x, width / 2 + MARGIN, board.width - width / 2 - MARGIN) }))
      .filter(({ y }) => y > LINE_HEIGHT / 2 + MARGIN && y < board.height - LINE_HEIGHT / 2 - MARGIN);
  }

  // The elements of a label, placed relative to its mark. One that `isOptional` is left out if it has no room.
  /** @param {Box} mark */
  place(mark, text, font, { isOptional = false, hasPlate = false } = {}) {
    const spots = this.spotsBy(mark, textWidth(text, font) + 6, isOptional ? DISTANCES.slice(0, 2) : DISTANCES);
    const near = (box) => Math.abs(box.y - mark.y) < 100;
    const [taken, strangers] = [this.taken.filter(near), this.marks.filter((one) => near(one) && !overlap(one, mark))];
    const isFree = (spot) => !taken.some((other) => overlap(spot, other));
    const isClear = (spot) => !strangers.some((other) => overlap(grown(spot, LEAST_GAP_TO_OTHER_MARKS), other));
    const clear = spots.find((spot) => isFree(spot) && isClear(spot));
    // Beside another mark, only a line can tell whose label it is.
    const found = clear ?? spots.find((spot) => spot.distance && isFree(spot));
    if (!found && isOptional) return null;
    const box = found ?? spots[0] ?? { ...mark, distance: 0 };
    this.taken.push(box);
    const [x, y, end] = [box.x - mark.x, box.y - mark.y, nearestPointOf(box, mark)];
    const plate = { x: x - box.width / 2, y: y - box.height / 2, width: box.width, height: box.height, rx: 3 };
    return [
      box.distance ? svg("line", { class: "tie", x2: end.x - mark.x, y2: end.y - mark.y }) : null,
      hasPlate ? svg("rect", { class: "plate", ...plate }) : null,
      svg("text", { x, y: y + 3.7 }, text),
    ];
  }
}
