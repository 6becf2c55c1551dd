// What every screen uses: the server, the banner, dialogs, and the address.
import { byId, data, html, tr } from "../../present/web/dom.js";
import { editor } from "../../present/web/editor.js";
import { button, iconButton, labelled, note, redraw, row } from "../../present/web/widgets.js";

export const shell = { message: "", undo: null, unreachable: false };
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
export const LANGUAGES = [
  ["en", "English"],
  ["ru", "Русский"],
];
export const language = document.documentElement.lang;

const underWay = new Set();

export class Refusal extends Error {
  constructor({ errors, stale = false }) {
    super(errors.join("\n"));
    this.stale = stale;
  }
}

export function addressOf(kind, name, query = {}) {
  return `/${data.token}/${kind}/${name.split("/").map(encodeURIComponent).join("/")}?${new URLSearchParams({ lang: language, ...query })}`;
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

export const ask = (action, values = {}) => post(addressOf("do", action), JSON.stringify(values));
export const upload = async (file, into = "") => (await uploadTogether([file], into))[0];

// Gives the names that they were stored under. Those that name each other still do.
export async function uploadTogether(files, into = "") {
  const listed = JSON.stringify(files.map(({ name, size }) => [name, size]));
  return (await post(addressOf("upload", "", { into, files: listed }), new Blob(files))).files;
}

export async function refreshLibrary() {
  Object.assign(library, await ask("home"));
  editor.draw();
}

// `undo` takes back what the message tells of.
export function tell(message, undo = null) {
  Object.assign(shell, { message, undo });
  editor.draw();
}

// For an event's handler: whatever the server refuses goes to the banner.
export function telling(action) {
  return async (...given) => {
    try {
      await action(...given);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      tell(error.message);
    }
  };
}

// For a button that must not act twice: on a double click, or while it is still at work.
export function once(key, action) {
  return telling(async (event) => {
    if (event.detail > 1 || underWay.has(key)) return;
    underWay.add(key);
    try {
      await action();
    } finally {
      underWay.delete(key);
    }
  });
}

export function go(place) {
  location.hash = new URLSearchParams(place);
}

export function filePicker(words, accept, onfiles, attributes = {}) {
  const onchange = telling(async ({ target }) => {
    const chosen = [...target.files];
    target.value = "";
    if (chosen.length) await onfiles(chosen);
  });
  return html(
    "label",
    { class: "button", "data-picker": "", ...attributes },
    words,
    html("input", { type: "file", accept, multiple: "", onchange }),
  );
}

export function showDialog(title, wide, extras, ...children) {
  const dialog = byId("dialog");
  dialog.className = wide ? "wide" : "";
  dialog.onclose = () => dialog.open || dialog.replaceChildren();
  redraw(
    dialog,
    html(
      "div",
      { class: "title" },
      html("h3", {}, title),
      ...extras,
      iconButton("remove", tr("Close"), () => dialog.close()),
    ),
    ...children,
  );
  if (!dialog.open) dialog.showModal();
}

export function showPage(title, file) {
  const href = addressOf("file", file);
  const frame = html("iframe", { src: href, title, "data-key": file, onload: ({ target }) => target.focus() });
  showDialog(title, true, [html("a", { class: "button", href, target: "_blank" }, tr("Open in a new tab"))], frame);
}

// The server makes each stored page tell of this key, which would otherwise stay in its frame.
window.addEventListener("message", ({ data: key, source }) => {
  if (key === "Escape" && source === byId("dialog").querySelector("iframe")?.contentWindow) byId("dialog").close();
});

export function confirmThen(verb, warning, action) {
  const close = () => byId("dialog").close();
  const act = () => {
    close();
    return action();
  };
  showDialog(
    verb,
    false,
    [],
    note(warning),
    row(button(verb, once(verb, act), { class: "primary" }), button(tr("Cancel"), close)),
  );
}

export function askFor(title, label, text, onanswer) {
  const onsubmit = telling(async (event) => {
    event.preventDefault();
    const answer = event.target.elements[0].value.trim();
    byId("dialog").close();
    await onanswer(answer);
  });
  showDialog(
    title,
    false,
    [],
    html(
      "form",
      { onsubmit, "data-key": title },
      labelled(label, html("input", { value: text, required: "" })),
      row(
        html("button", { class: "primary" }, tr("OK")),
        button(tr("Cancel"), () => byId("dialog").close()),
      ),
    ),
  );
  byId("dialog").querySelector("input").select();
}
