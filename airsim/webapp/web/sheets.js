// What comes from a linked sheet: its faults, and the changes that no longer follow it.
import { tr } from "../../present/web/data.js";
import { html } from "../../present/web/dom.js";
import { edit, editor, entryName } from "../../present/web/editor.js";
import { keyOf, severity } from "../../present/web/forms.js";
import { button, capital, headed, keyed, note, span } from "../../present/web/widgets.js";
import { draft } from "./draft.js";
import { whereIs } from "./whereis.js";

const lastPart = (path) => path.split(/[/\\]/).at(-1);

/** @param {Problem} problem */
export function sheetRow({ otherFile, line }) {
  return line ? tr("{file}, row {line}", { file: lastPart(otherFile), line }) : lastPart(otherFile);
}

// The section whose sheet a problem is in, if it is in one.
/** @param {Problem} problem */
export function linkedSection({ otherFile, keys }) {
  const sections = Object.keys(draft.links).filter((key) =>
    otherFile?.includes(lastPart(draft.links[key]).split("#")[0]),
  );
  return sections.find((section) => section === keys[0]) ?? sections.at(-1);
}

export function sheetMark(section, id) {
  const isChanged = draft.amendments.some(({ keys, entry }) => keys[0] === section && entry === id);
  return isChanged ? html("span", { class: "amended", title: tr("Changed here, and not in the sheet") }, "✎") : null;
}

/** @param {Amendment} amendment */
function amendmentInWords({ keys: [section, rowId, path], entry }) {
  if (entry === null) return tr("{name}: removed", { name: entryName(rowId) });
  if (path === "id") return tr("renamed from {name}", { name: rowId });
  if (path === "orders") return tr("all of its orders");
  if (path === "orders.added") return tr("further sorties");
  const [first, number, ...rest] = path.split(".");
  if (first !== "orders") return whereIs([section, entry, ...path.split(".")], 2) || path;
  // The path counts the sheet's orders, of which earlier ones may have been removed.
  const removed = draft.amendments.filter(
    ({ keys, removes }) =>
      removes && keys[1] === rowId && /^orders\.\d+$/.test(keys[2]) && Number(keys[2].split(".")[1]) < Number(number),
  );
  const order = tr("order {number} of the sheet", { number: Number(number) + 1 });
  const inner = whereIs([section, entry, "orders", Number(number) - removed.length, ...rest], 4);
  return inner ? `${order}, ${inner}` : order;
}

/** @param {Amendment} amendment */
function amendmentLine(amendment) {
  const [section, , path] = amendment.keys;
  const change =
    path === "id"
      ? { keys: [section, amendment.entry], name: amendment.keys[1] }
      : { keys: amendment.keys, from_sheet: true };
  return html("div", { class: "line amendment", "data-key": keyOf(amendment.keys) }, [
    span(capital(amendmentInWords(amendment))),
    button(tr("As in the sheet"), () => edit(change)),
  ]);
}

// For one entry, or with a null `id` for the whole section.
export function sheetPart(section, id) {
  const sheet = draft.links[section];
  if (!sheet) return null;
  const own = draft.amendments.filter(({ keys, entry }) => keys[0] === section && entry === id);
  const faults = id === null ? editor.problems.filter((problem) => linkedSection(problem) === section) : [];
  return keyed("sheet", [
    id === null
      ? note(
          tr("These come from {sheet}. Your changes are saved in the scenario, and the sheet stays as it is.", {
            sheet,
          }),
        )
      : null,
    faults.map((problem) => html("p", { class: severity(problem) }, `${sheetRow(problem)}: ${problem.message}`)),
    headed(tr("Changed here, and not in the sheet"), own.map(amendmentLine)),
  ]);
}
