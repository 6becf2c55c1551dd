// Weather, the routes of columns, and the list of objectives, as they stand at the current event.
import { UNITS, areaPath, linePath } from "./board.js";
import { data, isOnMap, sideColour, sideName, tr } from "./data.js";
import { byId, html, setChildren, svg } from "./dom.js";
import { bold, span } from "./widgets.js";

const MOST_ROWS_LISTED_AT_FIRST = 4;
const MOST_CHIPS = 4;
// The same hatches as in the plots, each on a tile 24 across.
const HATCHES = {
  "/": "M0 24L24 0",
  "\\": "M0 0L24 24",
  x: "M0 24L24 0M0 0L24 24",
  "-": "M0 12H24",
  "|": "M12 0V24",
  "+": "M0 12H24M12 0V24",
  ".": "M10 12a2 2 0 1 0 4 0a2 2 0 1 0-4 0",
  "*": "M12 8V16M8.5 10L15.5 14M8.5 14L15.5 10",
  o: "M7 12a5 5 0 1 0 10 0a5 5 0 1 0-10 0",
};

/** @param {Objective} objective */
export function standing(objective) {
  return objective.standing + (objective.scored ? " ✓" : "");
}

/** @param {Weather} weather */
function hatchedArea({ number, colour, hatch, outline }) {
  const tile = { id: `hatch-${number}`, width: 24, height: 24, patternUnits: "userSpaceOnUse" };
  return svg("g", { "data-spell": number, stroke: colour }, [
    svg("pattern", tile, [
      svg("rect", { width: 24, height: 24, fill: colour }),
      svg("path", { class: "hatch", d: HATCHES[hatch[0]] }),
    ]),
    areaPath(outline, { class: "area", fill: `url(#${tile.id})` }),
  ]);
}

// Weather over the whole map is a band round its edge, which hides no hex.
/** @param {Weather} weather */
function band({ number, colour }, index, all) {
  const width = ((data.board.picture ? 0.14 : 0.28) * UNITS * (all.length - index)) / Math.max(1, all.length / 2);
  return areaPath(data.board.outline, { "data-spell": number, stroke: colour, "stroke-width": width });
}

/** @param {Site} site */
function route(site) {
  const style = { "data-column": site.id, stroke: sideColour(site.side) };
  return svg("g", style, [
    svg("path", { class: "behind", d: linePath(site.course.slice(0, site.steps + 1)) }),
    site.strength ? svg("path", { class: "ahead", d: linePath(site.course.slice(site.steps)) }) : null,
  ]);
}

/** @param {Site[]} columns @param {Weather[]} spells */
export function drawSetting(columns, spells) {
  setChildren("routes", columns.map(route));
  setChildren("weather", spells.filter((spell) => spell.outline).map(hatchedArea));
  setChildren("bands", spells.filter((spell) => !spell.outline).map(band));
  const chips = spells
    .slice(0, MOST_CHIPS)
    .map((spell) => html("span", { style: `background: ${spell.colour}` }, spell.text));
  setChildren("sky", chips, spells.length > MOST_CHIPS ? span(`+${spells.length - MOST_CHIPS}`) : "");
}

export class Setting {
  constructor() {
    const rows = data.weather.length + data.objectives.length;
    byId("setting").hidden = !rows;
    byId("setting").querySelector("details").open = rows <= MOST_ROWS_LISTED_AT_FIRST;
  }

  /** @param {Game} game */
  update(game) {
    const columns = [...game.sites.values()].filter((site) => site.course && isOnMap(site));
    const state = JSON.stringify([
      [...game.weather],
      columns.map((site) => [site.id, site.course[0], site.hex, site.steps, site.strength > 0]),
      [...game.objectives.values()].map(standing),
    ]);
    if (state === this.state) return;
    this.state = state;
    drawSetting(
      columns,
      data.weather.filter((spell) => game.weather.get(spell.number) === "begins"),
    );
    setChildren(
      "forecast",
      data.weather.map((spell) => {
        const now = game.weather.get(spell.number);
        return html("li", { "data-state": now ?? "", style: `color: ${spell.colour}` }, [
          span(spell.text),
          bold(now === "begins" ? tr("now") : ""),
        ]);
      }),
    );
    setChildren(
      "objectives",
      [...game.objectives.values()].map((objective) =>
        html("li", { "data-objective": objective.id, style: `color: ${sideColour(objective.side)}` }, [
          span(`${sideName(objective.side)}: ${objective.text}`),
          bold(standing(objective)),
        ]),
      ),
    );
  }
}
