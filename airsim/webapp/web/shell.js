// What every screen uses: the server, the banner, dialogs, and the address.
import { byId, data, html, tr } from "../../report/web/dom.js";
import { editor } from "../../report/web/editor.js";
import { button, iconButton, labelled, redraw, row } from "../../report/web/widgets.js";

export const shell = { message: "", unreachable: false };
export const LANGUAGES = [["en", "English"], ["ru", "Русский"]];
export const language = document.documentElement.lang;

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
export const upload = async (file, into = "") => (await post(addressOf("upload", file.name, { into }), file)).file;

export function tell(message) {
  shell.message = message;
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

export function go(place) {
  location.hash = new URLSearchParams(place);
}

export function filePicker(words, accept, onfiles, attributes = {}) {
  const onchange = telling(async ({ target }) => {
    const chosen = [...target.files];
    target.value = "";
    if (chosen.length) await onfiles(chosen);
  });
  return html("label", { class: "button", ...attributes }, words, html("input", { type: "file", accept, multiple: "", onchange }));
}

export function showDialog(title, wide, extras, ...children) {
  const dialog = byId("dialog");
  dialog.className = wide ? "wide" : "";
  dialog.onclose = () => dialog.open || dialog.replaceChildren();
  redraw(dialog, html("div", { class: "title" }, html("h3", {}, title), ...extras, iconButton("remove", tr("Close"), () => dialog.close())), ...children);
  if (!dialog.open) dialog.showModal();
}

export function showPage(title, file) {
  const href = addressOf("file", file);
  const frame = html("iframe", { src: href, title, "data-key": file, onload: ({ target }) => target.focus() });
  showDialog(title, true, [html("a", { class: "button", href, target: "_blank" }, tr("Open in a new tab"))], frame);
}

export function askFor(title, label, text, onanswer) {
  const onsubmit = telling(async (event) => {
    event.preventDefault();
    const answer = event.target.elements[0].value.trim();
    byId("dialog").close();
    await onanswer(answer);
  });
  showDialog(title, false, [], html(
    "form", { onsubmit, "data-key": title }, labelled(label, html("input", { value: text, required: "" })),
    row(html("button", { class: "primary" }, tr("OK")), button(tr("Cancel"), () => byId("dialog").close())),
  ));
  byId("dialog").querySelector("input").select();
}
