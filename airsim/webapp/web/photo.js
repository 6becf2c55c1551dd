// Laying a photo or a scan under the grid, by marking a few of its hexes.
import { data, tr } from "../../present/web/data.js";
import { byId, html } from "../../present/web/dom.js";
import { edit, hexValue, listAt, placeOf, valueAt } from "../../present/web/editor.js";
import { bold, button, iconButton, note, row, when } from "../../present/web/widgets.js";
import { closeDialog, showDialog } from "./shell.js";

const PICTURE = ["map", "picture"];
const [FEWEST_MARKS, MOST_MARKS] = [2, 4];
const [ZOOM_STEP, MOST_ZOOM] = [1.6, 40];

const printedOn = (place) => [hexValue(place, ["map"])].flat().join("/");
const markedPlace = ({ name }) =>
  placeOf(name.trim()) ??
  placeOf(name.trim().toUpperCase()) ??
  (/^\d+\/\d+$/.test(name) ? placeOf(name.split("/")) : null);

function boardCorners() {
  const { columns, rows } = data.board;
  return [
    [1, 1],
    [columns, 1],
    [columns, rows],
    [1, rows],
  ];
}

function storedMarks() {
  const [shares, hexes] = ["corners", "hexes"].map((key) => listAt([...PICTURE, key]));
  const places = hexes.length ? hexes.map(placeOf) : boardCorners();
  return places
    .map((place, index) => ({ x: shares[2 * index], y: shares[2 * index + 1], name: place ? printedOn(place) : "" }))
    .filter(({ y }) => y !== undefined);
}

/** @param {Photo} photo */
function zoomPhoto(photo, factor, about = null) {
  const pane = byId("photo-pane");
  const image = pane?.querySelector("img");
  if (!image || !byId("dialog").open) return; // The picture loaded after the dialog closed.
  const [frame, before] = [pane, image].map((node) => node.getBoundingClientRect());
  const { clientX, clientY } = about ?? {
    clientX: frame.left + frame.width / 2,
    clientY: frame.top + frame.height / 2,
  };
  photo.zoom = Math.max(1, Math.min(MOST_ZOOM, photo.zoom * factor));
  photo.width = photo.zoom * Math.min(frame.width, (frame.height * image.naturalWidth) / image.naturalHeight);
  drawPhoto(photo);
  // The point under the pointer stays there.
  const after = image.getBoundingClientRect();
  pane.scrollLeft += after.left + ((clientX - before.left) / before.width) * after.width - clientX;
  pane.scrollTop += after.top + ((clientY - before.top) / before.height) * after.height - clientY;
}

// A new mark is taken for the nearest corner that is free, until the user types another hex.
/** @param {Photo} photo */
function markPhoto(photo, { clientX, clientY, target }) {
  const { left, top, width, height } = target.getBoundingClientRect();
  const [x, y] = [(clientX - left) / width, (clientY - top) / height].map((share) =>
    Number(Math.max(0, Math.min(1, share)).toFixed(5)),
  );
  const nearest = (things, at) =>
    things.reduce((one, other) =>
      Math.hypot(at(other)[0] - x, at(other)[1] - y) < Math.hypot(at(one)[0] - x, at(one)[1] - y) ? other : one,
    );
  if (photo.marks.length === MOST_MARKS)
    Object.assign(
      nearest(photo.marks, (mark) => [mark.x, mark.y]),
      { x, y },
    );
  else {
    const free = boardCorners().filter(
      (place) => !photo.marks.some((mark) => String(markedPlace(mark)) === String(place)),
    );
    photo.marks.push({
      x,
      y,
      name: free.length ? printedOn(nearest(free, (place) => place.map((part) => Number(part > 1)))) : "",
    });
  }
  drawPhoto(photo);
  const field = byId("dialog").querySelectorAll("input")[photo.marks.findIndex((mark) => mark.x === x && mark.y === y)];
  field.focus({ preventScroll: true });
  field.select();
}

function usePhoto({ file, marks }) {
  closeDialog();
  const value = {
    file,
    opacity: valueAt([...PICTURE, "opacity"]),
    corners: marks.flatMap(({ x, y }) => [x, y]),
    hexes: marks.map(markedPlace),
  };
  edit({ keys: PICTURE, value });
}

/** @param {Photo} photo */
function drawPhoto(photo) {
  const { marks, address, width } = photo;
  const markField = (mark, index) =>
    html("label", { class: "chip" }, [
      `${index + 1}.`,
      html("input", {
        value: mark.name,
        "aria-label": tr("The hex at mark {number}", { number: index + 1 }),
        "aria-invalid": markedPlace(mark) ? null : true,
        oninput: ({ target }) => {
          mark.name = target.value;
          drawPhoto(photo);
        },
      }),
      iconButton("remove", tr("Remove"), () => {
        marks.splice(index, 1);
        drawPhoto(photo);
      }),
    ]);
  const onwheel = (event) => {
    if (!event.ctrlKey) return;
    event.preventDefault();
    zoomPhoto(photo, Math.exp(-Math.sign(event.deltaY) * 0.2), event);
  };
  showDialog(
    tr("Align the picture"),
    true,
    [
      button("−", () => zoomPhoto(photo, 1 / ZOOM_STEP), { "aria-label": tr("Zoom out") }),
      button("+", () => zoomPhoto(photo, ZOOM_STEP), { "aria-label": tr("Zoom in") }),
    ],
    note(
      tr(
        "Click the middle of any hex, and type its number. Choose hexes that are far apart: two for a flat scan, and four for a photo taken at an angle.",
      ),
    ),
    html(
      "div",
      { id: "photo-pane", onwheel },
      html("div", { class: "photo", style: width ? `width: ${width}px` : null }, [
        html("img", {
          src: address,
          alt: tr("The photo"),
          onload: () => zoomPhoto(photo, 1),
          onclick: (event) => markPhoto(photo, event),
        }),
        marks.map(({ x, y }, index) =>
          html("span", { style: `left: ${100 * x}%; top: ${100 * y}%` }, bold(String(index + 1))),
        ),
      ]),
    ),
    row(
      button(tr("Done"), () => usePhoto(photo), {
        class: "primary",
        disabled: when(marks.length < FEWEST_MARKS || !marks.every(markedPlace)),
      }),
      marks.map(markField),
    ),
  );
}

export function alignPhoto(file, address) {
  drawPhoto({ file, address, marks: storedMarks(), zoom: 1, width: null });
}
