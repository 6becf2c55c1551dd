// The app: which screen shows, the bar above it, and the keys that work everywhere.
import { byId, html, isTyping, tr } from "../../present/web/dom.js";
import { editor } from "../../present/web/editor.js";
import { button, iconButton, menu, redraw } from "../../present/web/widgets.js";
import { campaign, gameScreen, openGame } from "./campaign.js";
import { draft, keepUp, openDraft, request, settled } from "./draft.js";
import { homeScreen } from "./home.js";
import { watchJobs } from "./jobs.js";
import { missingFileBanners } from "./linked.js";
import { LANGUAGES, ask, language, once, refreshLibrary, shell, tell, telling } from "./shell.js";
import {
  conflictBanner,
  drawPanels,
  drawWorkbench,
  fileBar,
  openingTab,
  save,
  showTab,
  stepHistory,
} from "./workbench.js";

const MILLISECONDS_BETWEEN_POLLS = 2000;

async function speak(code) {
  await settled();
  await ask("speak", { code });
  const query = new URLSearchParams(location.search);
  query.set("lang", code);
  location.search = query;
}

function messageBanner() {
  const { message, undo } = shell;
  const takeBack = once("undo", () => {
    tell("");
    return undo();
  });
  return html(
    "div",
    { id: "message" },
    html("span", {}, message),
    undo && button(tr("Undo"), takeBack),
    iconButton("remove", tr("Close"), () => tell("")),
  );
}

function drawScreen(editing = drawWorkbench) {
  const isEditing = draft.file !== null;
  const subject = campaign.state?.title ?? draft.file;
  document.title = subject ? `${subject} — airsim` : "airsim";
  byId("workbench").hidden = !isEditing;
  byId("screen").hidden = isEditing;
  byId("app").dataset.settled = !draft.waiting && !campaign.busy;
  redraw(
    byId("bar"),
    html("a", { class: "brand", href: "#", title: tr("All plans and games") }, subject ? "‹ airsim" : "airsim"),
    ...(isEditing ? fileBar() : subject ? [html("h1", {}, subject)] : []),
    menu(LANGUAGES, language, telling(speak), { "data-key": "language", id: "language", "aria-label": tr("Language") }),
  );
  redraw(
    byId("banner"),
    shell.unreachable
      ? html("div", {}, html("span", {}, tr("airsim has stopped. Start it again: your work up to then is kept.")))
      : null,
    isEditing && draft.conflict ? conflictBanner() : null,
    ...missingFileBanners(),
    shell.message ? messageBanner() : null,
  );
  if (isEditing) editing();
  redraw(
    byId("screen"),
    isEditing
      ? null
      : html("div", { "data-key": campaign.folder ?? "" }, ...(campaign.folder === null ? homeScreen() : gameScreen())),
  );
}

async function followAddress() {
  const place = new URLSearchParams(location.hash.slice(1));
  shell.message = "";
  const opened = [openDraft(place.get("file")), openGame(place.get("game"))];
  editor.draw();
  byId("screen").scrollTop = 0;
  await Promise.all(opened);
  if (draft.file !== null) showTab(openingTab());
  await Promise.all([refreshLibrary(), watchJobs()]);
}

// By the key's place, which a Russian layout does not change.
function shortcut(event) {
  if (draft.file === null || !(event.ctrlKey || event.metaKey) || event.altKey) return;
  const halfTyped =
    isTyping(event) && !event.target.matches("select") && event.target.value !== event.target.defaultValue;
  if (event.code === "KeyS") save();
  else if (event.code === "KeyZ" && !halfTyped) stepHistory(event.shiftKey ? "redo" : "undo");
  else if (event.code === "KeyY" && !halfTyped) stepHistory("redo");
  else return;
  event.preventDefault();
}

Object.assign(editor, {
  draw: () => drawScreen(),
  drawChances: () => drawScreen(drawPanels),
  store: (changes) => request("edit", { changes }),
});
document.addEventListener("keydown", shortcut);
window.addEventListener("hashchange", telling(followAddress));
// A linked sheet may have been changed in another window.
window.addEventListener(
  "focus",
  () => draft.file !== null && draft.text !== null && Object.keys(draft.links ?? {}).length && request("open"),
);
window.addEventListener("beforeunload", (event) => draft.waiting && event.preventDefault());
// A file that is dropped beside its place would take the place of the app.
for (const type of ["dragover", "drop"])
  window.addEventListener(type, (event) => event.target.type === "file" || isTyping(event) || event.preventDefault());
setInterval(keepUp, MILLISECONDS_BETWEEN_POLLS);
telling(followAddress)();
