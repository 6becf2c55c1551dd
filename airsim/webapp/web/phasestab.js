// A campaign's phases: their list, and each one's plan, weather, replacements, repairs and arrivals.
import { go } from "../../present/web/address.js";
import { data, sideStyle, tr } from "../../present/web/data.js";
import { html } from "../../present/web/dom.js";
import {
  choose,
  edit,
  editor,
  entriesAt,
  entryName,
  flightOfEntry,
  isGiven,
  listAt,
  problemsUnder,
  sameKeys,
  valueAt,
} from "../../present/web/editor.js";
import { chipOf, fieldForm, fieldOf, keyOf, problemLines, problemsAt, removal } from "../../present/web/forms.js";
import { troubleMark } from "../../present/web/orders.js";
import {
  bold,
  button,
  foldable,
  headed,
  iconButton,
  keyed,
  labelledMenu,
  note,
  pair,
  row,
  small,
  span,
  subheading,
  when,
} from "../../present/web/widgets.js";
import { nameField, weatherCards } from "./boardtab.js";
import { otherChanges, refitForms } from "./campaigntab.js";
import { draft, draftFolder, openPhase, shownPhase } from "./draft.js";
import { addingFlight, entryForm, sideButtons, siteButtons } from "./forces.js";
import { language, library } from "./shell.js";

const ARRIVING = ["flights", "airfields", "sites"];
// Nothing can arrive twice, and an orders file is written for one phase.
const NOT_COPIED = ["name", "russian", "add", "orders"];

export const arrivalKeys = () => ["phases", draft.openPhase, "add"];
const phaseField = (key) => fieldOf(fieldOf(data.campaignForm, "phases").item, key);

function showPhase(number) {
  openPhase(number);
  choose([]);
}

function phaseTitle(number) {
  const own = (key) => valueAt(["phases", number, key]);
  const name = (language() === "ru" && own("russian")) || own("name");
  return name ? `${number + 1}. ${name}` : tr("Phase {number}", { number: number + 1 });
}

function spliceIn(start, count, ...phases) {
  const value = listAt(["phases"]);
  value.splice(start, count, ...phases);
  edit({ keys: ["phases"], value });
}

function phaseLine(phase, number, all) {
  const keys = ["phases", number];
  const parts = [
    isGiven([...keys, "set", "weather"]) ? fieldOf(data.form, "weather").label : null,
    ...["replacements", "repairs", "add"].map((key) => (isGiven([...keys, key]) ? phaseField(key).label : null)),
  ];
  const about = [valueAt([...keys, "scenario"]), ...parts].filter(Boolean).join(", ");
  const swap = (first) => () => spliceIn(first, 2, all[first + 1], all[first]);
  const copy = Object.fromEntries(entriesAt(keys).filter(([key]) => !NOT_COPIED.includes(key)));
  return html("div", { class: "phase", "data-key": number, "data-phase": number + 1 }, [
    button([span(bold(phaseTitle(number)), small(about)), troubleMark(keys)], () => showPhase(number), {
      class: "entry",
    }),
    iconButton("up", tr("Earlier"), swap(number - 1), { disabled: when(!number) }),
    iconButton("down", tr("Later"), swap(number), { disabled: when(number === all.length - 1) }),
    iconButton("copy", tr("Duplicate"), () => spliceIn(number + 1, 0, copy)),
    iconButton("delete", tr("Remove"), () => edit({ keys }), { disabled: when(all.length === 1) }),
  ]);
}

function phaseList() {
  const phases = listAt(["phases"]);
  const scenario = valueAt(["phases", phases.length - 1, "scenario"]) ?? linkTo(library.scenario[0]?.file ?? "");
  return [
    note(tr("Losses, damage and the score carry over from each phase to the next. Click a phase to change it.")),
    keyed("problems", problemLines(problemsAt(["phases"]))),
    keyed("phases", phases.map(phaseLine)),
    row(button(tr("Add a phase"), () => spliceIn(phases.length, 0, { scenario }))),
  ];
}

// How the campaign names a file of the app's folder.
function linkTo(file) {
  const [from, to] = [draftFolder().split("/").slice(0, -1), file.split("/")];
  while (from.length && from[0] === to[0]) for (const parts of [from, to]) parts.shift();
  return [...from.map(() => ".."), ...to].join("/");
}

/** @param {Keys} keys */
function planPart(keys) {
  const [link, file] = [String(valueAt(keys) ?? ""), draft.plans[draft.openPhase]];
  const options = library.scenario.map((plan) => pair(plan.file === file ? link : linkTo(plan.file), plan.file));
  if (!options.some(([own]) => own === link)) options.unshift(pair(link, link));
  return keyed("plan", [
    labelledMenu(phaseField("scenario").label, options, link, (value) => edit({ keys, value }), {
      "data-key": keyOf(keys),
    }),
    problemLines(problemsUnder(keys)),
    file ? row(button(tr("Open the plan"), () => go({ file }))) : null,
  ]);
}

/** @param {Keys} keys */
function arrivalCard(keys) {
  const id = keys.at(-1);
  const piece = flightOfEntry(id) ?? editor.plan.sites.find((site) => site.id === id);
  const mustShow = sameKeys(keys, editor.selected) || problemsUnder(keys).length > 0;
  return html("div", { class: "card arrival", style: sideStyle(piece?.side), "data-key": keyOf(keys) }, [
    removal(keys),
    foldable(entryName(id), { open: when(mustShow), "data-forced": mustShow || null }, entryForm(keys)),
  ]);
}

function arrivalsPart() {
  const under = arrivalKeys();
  const cards = ARRIVING.flatMap((section) =>
    entriesAt([...under, section]).map(([id]) => arrivalCard([...under, section, id])),
  );
  const withoutCard = problemsUnder(under).filter(({ keys }) => keys.length < under.length + 2);
  return keyed("arrivals", [
    subheading(tr("Arrivals")),
    note(tr("They come with this phase, and stay for the later ones.")),
    row(sideButtons()),
    row(siteButtons(under)),
    addingFlight(under),
    keyed("problems", problemLines(withoutCard)),
    cards,
  ]);
}

/** @param {Keys} keys */
function ordersFiles(keys) {
  const chips = listAt(keys).map((file, index) => chipOf(String(file), removal([...keys, index])));
  return keyed(
    "orders",
    headed(tr("Orders files"), chips.length ? [row(chips)] : []),
    problemLines(problemsUnder(keys)),
  );
}

function phasePanel(number) {
  const [keys, { plan }] = [["phases", number], editor];
  const turns = { ...fieldOf(data.form, "turns"), placeholder: tr("as in the plan") };
  const weather = [...keys, "set", "weather"];
  return [
    html("div", { class: "title" }, [
      iconButton("back", tr("Back to the list"), () => showPhase(null)),
      subheading(phaseTitle(number)),
    ]),
    keyed("problems", problemLines(problemsAt(keys))),
    nameField(keys, plan?.title),
    planPart([...keys, "scenario"]),
    fieldForm(turns, [...keys, "set", "turns"]),
    plan
      ? keyed("with a map", [
          refitForms(keys, [plan], number ? editor.values : null),
          subheading(tr("Weather")),
          note(tr("Weather that you add here takes the place of the plan's own.")),
          keyed("weather", weatherCards(weather, shownPhase().ownWeather)),
          arrivalsPart(),
        ])
      : note(tr("The rest will show when this phase and those before it have sound plans.")),
    otherChanges([...keys, "set"], ["turns", "weather"]),
    ordersFiles([...keys, "orders"]),
  ];
}

export const phasesTab = () => (draft.openPhase === null ? phaseList() : phasePanel(draft.openPhase));
