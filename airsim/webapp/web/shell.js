// What every screen uses: the server, the banner, dialogs, and the address.
import { data, tr } from "../../present/web/data.js";
import { byId, html } from "../../present/web/dom.js";
import { editor } from "../../present/web/editor.js";
import { button, iconButton, labelled, note, redraw, row, subheading } from "../../present/web/widgets.js";

/** @type {{message: string, undo: (() => unknown) | null, unreachable: boolean}} */
export const shell = { message: "", undo: null, unreachable: false };
/** @type {Library} */
export const library = {
  folder: "",
  scenario: [],
  campaign: [],
  game: [],
  result: [],
  unfinished: [],
  examples: [],
  exampleCampaigns: [],
};
/** @type {Choice[]} */
export const LANGUAGES = [
  ["en", "English"],
  ["ru", "Русский"],
];
export const language = () => document.documentElement.lang;

const underWay = new Set();

export class Refusal extends Error {
  constructor({ errors, stale = false }) {
    super(errors.join("\n"));
    this.stale = stale;
  }
}

export const folderOf = (file) => file.replace(/[/][^/]*$/, "");
export const stemOf = (file) =>
  file
    .split("/")
    .at(-1)
    .replace(/(\.campaign)?\.\w+$/, "");

export function addressOf(kind, name, query = {}) {
  return `/${data.token}/${kind}/${name.split("/").map(encodeURIComponent).join("/")}?${new URLSearchParams({ lang: language(), ...query })}`;
}

async function post(address, body) {
  const response = await fetch(address, { method: "POST", body }).catch(() => null);
  if (shell.unreachable !== (!response || response.status === 403)) {
    shell.unreachable = !shell.unreachable;
    editor.draw();
  }
  if (shell.unreachable) throw new Refusal({ errors: [] });
  const answer = await response.json();
  if (!response.ok) throw new Refusal(answer);
  return answer;
}

/** @type {<Action extends keyof Answers>(action: Action, values?: object) => Promise<Answers[Action]>} */
export const ask = (action, values = {}) => post(addressOf("do", action), JSON.stringify(values));
// Returns the names that the files were stored under. The server keeps links between them working.
export async function uploadTogether(files, into = "") {
  const listed = JSON.stringify(files.map(({ name, size }) => [name, size]));
  return (await post(addressOf("upload", "", { into, files: listed }), new Blob(files))).files;
}

export async function refreshLibrary() {
  Object.assign(library, await ask("home"));
  editor.draw();
}

// With `undo`, the banner has a button that calls it.
export function showMessage(message, undo = null) {
  Object.assign(shell, { message, undo });
  editor.draw();
}

// Wraps an event's handler, so that whatever the server refuses is shown in the banner.
export function showingRefusals(action) {
  return async (...given) => {
    try {
      await action(...given);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      showMessage(error.message);
    }
  };
}

// Wraps a button's handler, so that it ignores a double click, and any click while it is still at work.
export function once(key, action) {
  return showingRefusals(async (event) => {
    if (event.detail > 1 || underWay.has(key)) return;
    underWay.add(key);
    try {
      await action();
    } finally {
      underWay.delete(key);
    }
  });
}

export function filePicker(words, accept, onfiles, attributes = {}) {
  const onchange = showingRefusals(async ({ target }) => {
    const chosen = [...target.files];
    target.value = "";
    if (chosen.length) await onfiles(chosen);
  });
  return html("label", { class: "button", "data-picker": "", ...attributes }, [
    words,
    html("input", { type: "file", accept, multiple: "", onchange }),
  ]);
}

export const closeDialog = () => byId("dialog").close();

export function showDialog(title, wide, extras, ...children) {
  const dialog = byId("dialog");
  dialog.className = wide ? "wide" : "";
  dialog.onclose = () => dialog.open || dialog.replaceChildren();
  redraw(dialog, [
    html("div", { class: "title" }, [
      subheading(title),
      extras,
      iconButton("remove", tr("Close"), () => dialog.close()),
    ]),
    children,
  ]);
  if (!dialog.open) dialog.showModal();
}

export function showPage(title, file) {
  const href = addressOf("file", file);
  const frame = html("iframe", { src: href, title, "data-key": file, onload: ({ target }) => target.focus() });
  showDialog(title, true, [html("a", { class: "button", href, target: "_blank" }, tr("Open in a new tab"))], frame);
}

export function confirmThen(verb, warning, action) {
  const act = () => {
    closeDialog();
    return action();
  };
  showDialog(
    verb,
    false,
    [],
    note(warning),
    row(button(verb, once(verb, act), { class: "primary" }), button(tr("Cancel"), closeDialog)),
  );
}

export function askFor(title, label, text, onanswer) {
  const onsubmit = showingRefusals(async (event) => {
    event.preventDefault();
    const answer = event.target.elements[0].value.trim();
    closeDialog();
    await onanswer(answer);
  });
  showDialog(
    title,
    false,
    [],
    html("form", { onsubmit, "data-key": title }, [
      labelled(label, html("input", { value: text, required: "" })),
      row(html("button", { class: "primary" }, tr("OK")), button(tr("Cancel"), closeDialog)),
    ]),
  );
  byId("dialog").querySelector("input").select();
}
