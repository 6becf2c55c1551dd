// The app: which screen shows, the bar above it, and the keys that work everywhere.
import { readAddress } from "../../present/web/address.js";
import { setData, tr } from "../../present/web/data.js";
import { byId, focused, html, isTyping, readJson, targetOf } from "../../present/web/dom.js";
import { editor } from "../../present/web/editor.js";
import { PlanMap } from "../../present/web/planmap.js";
import { button, iconButton, keyed, menu, redraw, span } from "../../present/web/widgets.js";
import { busyBar, campaign, followSeats, gameScreen, openGame } from "./campaign.js";
import { draft, hasUnsentTyping, openDraft, pollForChanges, request, settled } from "./draft.js";
import { pieceHandles } from "./forces.js";
import {
  closeMap,
  drawGameMap,
  gameMapBar,
  gameMapHandles,
  isGameOnMap,
  isMapComing,
  keepOrders,
  openMap,
} from "./gamemap.js";
import { homeScreen } from "./home.js";
import { watchJobs } from "./jobs.js";
import { missingFileBanners } from "./linked.js";
import { arrivalKeys } from "./phasestab.js";
import {
  LANGUAGES,
  ask,
  closeDialog,
  language,
  library,
  once,
  refreshLibrary,
  shell,
  showMessage,
  showingRefusals,
} from "./shell.js";
import { conflictBanner, drawPanels, fileBar, openingTab, save, showTab, stepHistory } from "./workbench.js";

const MILLISECONDS_BETWEEN_POLLS = 2000;

async function switchLanguage(code) {
  await settled();
  await ask("speak", { code });
  const query = new URLSearchParams(location.search);
  query.set("lang", code);
  location.search = String(query);
}

function messageBanner() {
  const { message, undo } = shell;
  const takeBack = once("undo", () => {
    showMessage("");
    return undo();
  });
  return html("div", { id: "message" }, [
    span(message),
    undo && button(tr("Undo"), takeBack),
    iconButton("remove", tr("Close"), () => showMessage("")),
  ]);
}

function drawScreen({ withMap = true } = {}) {
  const isEditing = draft.file !== null;
  const subject = campaign.state?.title ?? draft.file;
  document.title = subject ? `${subject} — airsim` : "airsim";
  const hasMap = isEditing || isGameOnMap();
  byId("workbench").hidden = !hasMap;
  byId("screen").hidden = hasMap;
  byId("app").dataset.settled = String(!draft.waiting && !campaign.busy && library.folder !== "");
  redraw(byId("bar"), [
    html("a", { class: "brand", href: "#", title: tr("All plans and games") }, subject ? "‹ airsim" : "airsim"),
    isEditing ? fileBar() : subject ? [html("h1", {}, subject)] : [],
    isGameOnMap() ? gameMapBar() : null,
    busyBar(),
    menu(LANGUAGES, language(), showingRefusals(switchLanguage), {
      "data-key": "language",
      id: "language",
      "aria-label": tr("Language"),
    }),
  ]);
  redraw(byId("banner"), [
    shell.unreachable
      ? html("div", {}, span(tr("airsim has stopped. Start it again: your work up to then is kept.")))
      : null,
    isEditing && draft.conflict ? conflictBanner() : null,
    missingFileBanners(),
    shell.message ? messageBanner() : null,
  ]);
  if (isEditing) drawPanels();
  if (isGameOnMap()) drawGameMap();
  if (hasMap && withMap) planMap.draw();
  redraw(
    byId("screen"),
    hasMap || isMapComing()
      ? null
      : keyed(campaign.folder ?? "", campaign.folder === null ? homeScreen() : gameScreen()),
  );
}

async function followAddress() {
  const place = readAddress();
  shell.message = "";
  closeMap();
  const opened = [openDraft(place.get("file")), openGame(place.get("game")), openMap(place.get("map"))];
  editor.draw();
  byId("screen").scrollTop = 0;
  await Promise.all(opened);
  if (draft.file !== null) showTab(openingTab());
  await Promise.all([refreshLibrary(), watchJobs()]);
}

// Keys are known by their place on the keyboard, which a Russian layout does not change.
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

setData(readJson("data"));
const planMap = new PlanMap(() =>
  isGameOnMap() ? gameMapHandles() : pieceHandles(draft.isCampaign ? arrivalKeys() : []),
);
Object.assign(editor, {
  draw: () => drawScreen(),
  drawPanels: () => drawScreen({ withMap: false }),
  store: (changes) => (isGameOnMap() ? keepOrders() : request("edit", { changes })),
});
document.addEventListener("keydown", shortcut);
window.addEventListener("hashchange", showingRefusals(followAddress));
// A linked sheet, or a campaign's plan, may have been changed in another window.
window.addEventListener("focus", () => {
  const hasLinks = draft.isCampaign || Object.keys(draft.links).length;
  if (draft.file !== null && draft.text !== null && hasLinks) request("open");
});
window.addEventListener("beforeunload", (event) => {
  if (focused().matches("input")) focused().blur(); // A field that is being typed in hands its value over.
  if (draft.waiting || hasUnsentTyping()) event.preventDefault();
});
// The server makes each stored page pass this key on, since it would otherwise stay in the page's frame.
window.addEventListener("message", ({ data: key, source }) => {
  if (key === "Escape" && source === byId("dialog").querySelector("iframe")?.contentWindow) closeDialog();
});
// A browser would leave the app to show a file that is dropped outside a file picker.
for (const type of ["dragover", "drop"]) {
  window.addEventListener(type, (event) => {
    if (targetOf(event).type !== "file" && !isTyping(event)) event.preventDefault();
  });
}
setInterval(pollForChanges, MILLISECONDS_BETWEEN_POLLS);
setInterval(
  showingRefusals(async () => (await followSeats()) && isGameOnMap() && openMap(readAddress().get("map"))),
  MILLISECONDS_BETWEEN_POLLS,
);
showingRefusals(followAddress)();
