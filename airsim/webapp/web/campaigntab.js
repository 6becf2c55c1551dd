// What holds for a whole campaign, and the ways to play it.
import { data, sideName, tr } from "../../present/web/data.js";
import { clip } from "../../present/web/dom.js";
import { entriesAt, inline, problemsUnder, valueAt } from "../../present/web/editor.js";
import {
  chipOf,
  fieldForm,
  fieldOf,
  keyOf,
  numbersForm,
  problemLines,
  problemsAt,
  removal,
  sideChoices,
} from "../../present/web/forms.js";
import { headed, keyed, note, pair, row, subheading } from "../../present/web/widgets.js";
import { nameField } from "./boardtab.js";
import { draft, hasMistakes } from "./draft.js";
import { jobCards } from "./jobs.js";
import { gameForm } from "./newgame.js";
import { resultEntries } from "./results.js";
import { stemOf } from "./shell.js";
import { campaignBalance, campaignStudies } from "./studies.js";

const RELOCATE = "rules.relocate";
const MOST_LETTERS_IN_A_CHIP = 80;

// Replacements and repairs, of the campaign or of a phase. `usual` holds the numbers that count if none is given.
/** @type {(under: Keys, plans: Plan[], usual?: Values) => Element[]} */
export function refitForms(under, plans, usual = null) {
  return Object.entries({ replacements: "flights", repairs: "sites" }).map(([key, pieces]) => {
    const all = new Map(plans.flatMap((plan) => plan[pieces]).map((piece) => [piece.id, piece]));
    const things = [...all.values()]
      .sort((one, other) => other.side.localeCompare(one.side))
      .map(({ id, name, side }) => pair(id, `${name} (${sideName(side)})`));
    const field = fieldOf(data.campaignForm, key);
    const count = entriesAt([...under, key]).length;
    const label = count ? `${field.label} (${count})` : field.label;
    return numbersForm({ ...field, label, isFolded: true }, [...under, key], things, valueAt([key], usual));
  });
}

// What a `set` holds besides the paths that have fields. It stays in the file, unless it is removed here.
/** @param {Keys} keys @param {string[]} shown */
export function otherChanges(keys, shown) {
  const change = ([path, value]) =>
    keyed(keyOf([...keys, path]), [
      row(chipOf(clip(`${path}: ${inline(value)}`, MOST_LETTERS_IN_A_CHIP), removal([...keys, path]))),
      problemLines(problemsUnder([...keys, path])),
    ]);
  const others = entriesAt(keys).filter(([path]) => !shown.includes(path));
  return keyed("others", problemLines(problemsAt(keys)), headed(tr("Other changes to the plan"), others.map(change)));
}

export function campaignTab() {
  const relocate = fieldOf(fieldOf(data.form, "rules"), "relocate");
  return [
    nameField([], stemOf(draft.file)),
    fieldForm({ ...relocate, default: null, placeholder: tr("as in the plan") }, ["set", RELOCATE]),
    numbersForm(fieldOf(data.campaignForm, "handicap"), ["handicap"], sideChoices()),
    subheading(tr("Before each phase but the first")),
    note(tr("A phase can have other numbers of its own.")),
    refitForms(
      [],
      draft.phases.map(({ plan }) => plan),
    ),
    otherChanges(["set"], [RELOCATE]),
  ];
}

export function campaignPlayTab() {
  return [
    jobCards(),
    hasMistakes()
      ? note(tr("A campaign can be played when nothing is left to mend."))
      : [gameForm(draft.file), campaignStudies(), campaignBalance()],
    keyed("results", headed(tr("Earlier results"), resultEntries())),
  ];
}
