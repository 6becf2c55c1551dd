// Earlier results, and batches that were left unfinished.
import { tr } from "../../present/web/data.js";
import { html } from "../../present/web/dom.js";
import { bold, button, note, row, small, span } from "../../present/web/widgets.js";
import { runsPlayed, startJob } from "./jobs.js";
import { ask, confirmThen, language, library, once, refreshLibrary, showPage } from "./shell.js";

export const MOST_RESULTS_LISTED = 200;

export const changedAt = ({ changed }) =>
  new Date(1000 * changed).toLocaleString(language(), { dateStyle: "medium", timeStyle: "short" });

/** @param {LibraryEntry} batch */
function unfinishedCard(batch) {
  const discard = () =>
    confirmThen(tr("Discard"), tr("The runs that this batch has played will be deleted."), async () => {
      await ask("discard", { file: batch.file });
      await refreshLibrary();
    });
  return html("div", { class: "card unfinished", "data-key": batch.file }, [
    bold(batch.title),
    note(`${tr("Unfinished.")} ${batch.total ? runsPlayed(batch) : ""}`),
    row(
      button(
        tr("Finish it"),
        once(batch.file, () => startJob("resume", batch.title, {}, batch.file)),
      ),
      button(tr("Discard"), discard),
    ),
  ]);
}

/** @param {LibraryEntry} result */
function resultButton(result) {
  const lines = [result.score, [result.plan, changedAt(result)].filter(Boolean).join(", ")].filter(Boolean);
  return button(
    span([bold(result.title), lines.map((line) => small(line))]),
    () => showPage(result.title, result.file),
    { class: "entry result", "data-key": result.file },
  );
}

export function resultEntries() {
  return [...library.unfinished.map(unfinishedCard), ...library.result.slice(0, MOST_RESULTS_LISTED).map(resultButton)];
}
