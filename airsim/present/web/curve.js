// A review's curve along the scrubber: the chance to win as an area, the expected value as a line.
import { byId, html, setIfChanged, svg } from "./dom.js";

/**
 * Lays the curve out in a box of 100 by 100, with y running down.
 * @param {ReviewPoint[]} points
 * @param {(event: number) => number} shareAt gives an event's place along the scrubber, from 0 to 100.
 */
export function curveShapes(points, shareAt) {
  const values = points.map((point) => point.value);
  const [least, most] = [Math.min(...values), Math.max(...values)];
  const valueHeight = ({ value }) => (most > least ? 90 - (80 * (value - least)) / (most - least) : 50);
  const trace = (height) =>
    points
      .map((point, index) => `${index ? `H${shareAt(point.first)}L` : "M"}${shareAt(point.last)} ${height(point)}`)
      .join("") + "H100";
  return {
    chanceArea: `${trace(({ chance }) => 100 - 100 * chance)}V100H0z`,
    valueLine: trace(valueHeight),
    valueHeight,
  };
}

export class Curve {
  /** @param {ReviewPoint[]} points */
  constructor(points, shareAt, onJump) {
    this.points = points;
    const { chanceArea, valueLine, valueHeight } = curveShapes(points, shareAt);
    const largest = Math.max(...this.points.map((point) => Math.abs(point.gain ?? 0)));
    this.marks = this.points
      .slice(1)
      .map((point) =>
        html("button", {
          type: "button",
          title: point.text,
          "aria-label": point.text,
          "data-event": point.last,
          class: `moment ${point.gain > 0 ? "gain" : point.gain < 0 ? "setback" : ""} ${point.isChoice ? "choice" : ""}`,
          style: `left: ${shareAt(point.last)}%; top: ${valueHeight(point)}%; --weight: ${Math.abs(point.gain) / largest || 0}`,
          onclick: () => onJump(point.last),
        }),
      );
    this.cursor = html("span", { id: "cursor" });
    this.shareAt = shareAt;
    byId("curve").append(
      svg("svg", { viewBox: "0 0 100 100", preserveAspectRatio: "none", "aria-hidden": "true" }, [
        svg("path", { class: "chance", d: chanceArea }),
        svg("path", { class: "value", d: valueLine }),
      ]),
      this.cursor,
      ...this.marks,
    );
    byId("review").hidden = false;
  }

  update(event) {
    const now = this.points.findLastIndex((point) => point.last <= event);
    const point = this.points[now];
    byId("chance-now").textContent = point.chanceText;
    byId("value-now").textContent = point.valueText;
    byId("swing-now").textContent = point.last === event ? (point.swingText ?? "") : "";
    this.cursor.style.left = `${this.shareAt(event)}%`;
    this.marks.forEach((mark, index) => setIfChanged(mark, "aria-current", index + 1 === now && point.last === event));
  }
}
